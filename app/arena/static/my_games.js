// The unfinished games that this browser has a seat in.
import { button, call, draw, h, number, remember, remembered, title } from "./common.js";

const all = () => Object.entries(remembered("games", {})).map(([key, game]) => ({ id: key, ...game }));
const store = (games) => remember("games", Object.fromEntries(games.map((game) => [game.token, game])));

const myGame = (token) => all().find((game) => game.token === token);
export const mySeatIn = (id) => all().find((game) => game.id === id);
export const forgetGame = (token) => store(all().filter((game) => game.token !== token));
export const noteGame = (token, facts) => store([...all().filter((game) => game.token !== token), { started: Date.now(), ...myGame(token), token, ...facts }]);

export function notePosition(token, { id, game, seats, seat, view, result }) {
  if (result) return forgetGame(token);
  const others = seats.filter((_, place) => place !== seat).map(({ name }) => name);
  const scores = [view.scores[seat], ...view.scores.filter((_, place) => place !== seat)];
  noteGame(token, { id, scores, label: `${title(game)} ${others.length ? `with ${others.join(", ")}` : "alone"}` });
}

export function goToGame({ id, game, token }) {
  noteGame(token, { id, label: title(game) });
  location.hash = `#/game/${id}/${token}`;
}

// Creates a game, and goes to its table in the seat `own`.
export async function openGame(request, own, signal) {
  const { id, tokens } = await call("games", { body: request, signal });
  goToGame({ id, game: request.game, token: tokens[request.seats.indexOf(own)] });
}

export function carryOn() {
  const root = h("div.contents");
  const when = (started) => new Date(started).toLocaleString("en", { dateStyle: "medium", timeStyle: "medium" });
  const forget = (token) => {
    forgetGame(token);
    show();
  };
  const row = ({ id, token, label, scores, started }) => h("li", {},
    h("a", { href: `#/game/${id}/${token}` }, label, h("small", {}, [scores?.map(number).join(" to "), started && `begun ${when(started)}`].filter(Boolean).join(", "))),
    button(`forget ${token}`, "×", () => confirm("Take this game off the list?") && forget(token), { "aria-label": `Forget ${label}` }));
  function show() {
    const games = all().reverse();
    draw(root, games.length > 0 && h("section.panel.carry-on", {}, h("h2", {}, "Carry on"), h("ul", {}, games.map(row))));
  }
  show();
  return root;
}
