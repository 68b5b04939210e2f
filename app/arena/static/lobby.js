// Choosing a game, opponents and rules.
import { button, call, card, die, draw, field, h, notify, range, remember, remembered, select, title } from "./common.js";
import { square } from "./kingdomino.js";
import { rulesForm } from "./rules.js";

const EMBLEMS = {
  farkle: () => [die(1), die(5)],
  cribbage: () => [card("5H"), card("JS")],
  kingdomino: () => [square({ terrain: "wheat", crowns: 0 }), square({ terrain: "mine", crowns: 2 })],
};
const STRENGTH = {
  random: "a pushover", naive: "easy", greedy: "easy", "best-hand": null, threshold: "fair", "max-turn": "strong",
  dqn: "strong, a neural net", net: "a neural net", "monte-carlo": "fair", evolved: "strong, bred here",
  expert: "the toughest", search: "looks ahead", perfect: "the toughest",
};

// Creates a game, and goes to its table in the seat `own`.
export async function openGame(request, own, signal) {
  const { id, tokens } = await call("games", { body: request, signal });
  const others = request.seats.filter((seat) => seat !== own).map((seat) => seat.name);
  const token = tokens[request.seats.indexOf(own)], label = `${title(request.game)} ${others.length ? `with ${others.join(", ")}` : "alone"}`;
  remember("games", { ...remembered("games", {}), [id]: { token, label, tokens } });
  location.hash = `#/game/${id}/${token}`;
}

export async function lobby(root, signal) {
  const offerings = await call("lobby", { signal });
  let chosen = (offerings.find(({ game }) => game === remembered("game")) ?? offerings[0]).game;

  function show() {
    const offering = offerings.find(({ game }) => game === chosen), rules = rulesForm(offering);
    const opponents = [
      ...offering.players.filter((name) => STRENGTH[name] !== null).map((name) => [name, [title(name), STRENGTH[name]].filter(Boolean).join(": ")]),
      ...offering.champions.map((name, place) => [name, `${place ? "Champion" : "Latest champion"} of ${name.slice(4)}`]),
      ["friend", "A friend, by link"],
    ];
    const usualOpponent = offering.players.includes("evolved") ? "evolved" : "search";
    const usualSeats = Math.min(Math.max(2, offering.least_seats), offering.most_seats);
    const seats = h("div.contents");
    const seat = (count) => seats.replaceChildren(...range(1, count).map((n) =>
      seats.children[n - 1] ?? field(n > 1 ? `Opponent ${n}` : "Opponent", select("opponent", opponents, usualOpponent))));
    seat(usualSeats - 1);
    const counts = range(offering.least_seats, offering.most_seats).map((n) => [String(n), String(n)]);
    const games = offerings.map(({ game }) =>
      button(game, [h("span.emblem", { "aria-hidden": true }, EMBLEMS[game]?.() ?? h("span.card", {}, h("b", {}, title(game.replace("openspiel:", ""))[0]))), title(game)], () => {
        remember("game", (chosen = game));
        show();
      }, { "aria-pressed": game === chosen }));
    const unfinished = Object.entries(remembered("games", {})).filter(([, game]) => !game.over).slice(-5).reverse();
    draw(root,
      h("h1", {}, "What shall we play?"),
      h("div.games", {}, games),
      h("form.panel", { onsubmit: (event) => start(event, rules.read()).catch(notify) },
        field("Your name", h("input", { name: "name", maxlength: 40, value: remembered("name", ""), placeholder: "Player" })),
        counts.length > 1 && field("Players", select("players", counts, usualSeats, (event) => seat(event.target.value - 1))),
        seats,
        offering.most_seats > 1 && field("Your seat", select("seat", [["first", "First"], ["last", "Last"]], "first")),
        rules.nodes,
        h("button.primary", {}, "Start")),
      unfinished.length > 0 && h("section.panel", {}, h("h2", {}, "Carry on"),
        unfinished.map(([id, { token, label }]) => h("p", {}, h("a", { href: `#/game/${id}/${token}` }, label)))));
  }

  async function start(event, rules) {
    event.preventDefault();
    const form = new FormData(event.target), submit = event.target.querySelector("button.primary");
    const name = form.get("name").trim(), first = form.get("seat") === "first";
    remember("name", name);
    const others = form.getAll("opponent").map((player, n, all) => {
      const called = title(player.replace("run:", "")).slice(0, 36) + (all.length > 1 ? ` ${n + 1}` : "");
      return player === "friend" ? { name: called } : { kind: "computer", player, name: called };
    });
    const own = { name: name || "Player" }, seats = first ? [own, ...others] : [...others, own];
    Object.assign(submit, { disabled: true, textContent: "Setting up…" });
    try {
      await openGame({ game: chosen, rules, seats }, own, signal);
    } finally {
      Object.assign(submit, { disabled: false, textContent: "Start" });
    }
  }

  show();
}
