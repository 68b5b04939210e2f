// Choosing a game, opponents and rules.
import { button, call, callPatiently, card, die, draw, field, h, range, reason, remember, remembered, select, title } from "./common.js";
import { square } from "./kingdomino.js";
import { carryOn, openGame } from "./my_games.js";
import { rulesForm } from "./rules.js";

const EMBLEMS = new Map(Object.entries({
  farkle: () => [die(1), die(5)],
  cribbage: () => [card("5H"), card("JS")],
  kingdomino: () => [square({ terrain: "wheat", crowns: 0 }), square({ terrain: "mine", crowns: 2 })],
}));
const STRENGTH = new Map(Object.entries({
  random: "a pushover", naive: "easy", greedy: "easy", "best-hand": null, threshold: "fair", "max-turn": "strong",
  dqn: "strong, a neural net", net: "a neural net", "monte-carlo": "fair", evolved: "strong, bred here",
  expert: "very strong", master: "the toughest", search: "looks ahead", perfect: "the toughest",
}));

const emblem = (game) => EMBLEMS.get(game)?.() ?? h("span.card", {}, h("b", {}, title(game.replace("openspiel:", ""))[0]));
// Those of the seats, in style.css.
const COLOURS = ["Red", "Blue", "Yellow", "Purple", "Teal", "Pink", "Green", "Grey"];
const USUAL_OPPONENTS = ["evolved", "search", "perfect", "max-turn"];

function opponentsIn({ players, champions }) {
  return [
    ...players.filter((name) => STRENGTH.get(name) !== null).map((name) => [name, [title(name), STRENGTH.get(name)].filter(Boolean).join(": ")]),
    ...champions.map((name, place) => [name, `${place ? "Champion" : "Latest champion"} of ${name.slice(4)}`]),
    ["friend", "A friend, by link"],
  ];
}

// The form for one game. It offers only the seats and the opponents that suit its rules.
function gameForm(offering, signal) {
  const { game, least_seats } = offering, seating = h("div.contents"), refusal = h("p.error", { role: "alert" });
  const rules = rulesForm(offering, "lobby", checkRules), kept = remembered(`table-${game}`, { opponents: [], count: 2 });
  let allowed = offering, newest = 0;
  const refuse = (error) => {
    refusal.textContent = error && error.name !== "AbortError" ? title(reason(error)) : "";
  };

  async function checkRules() {
    const own = ++newest;
    const answer = await call("rules", { body: { game, rules: rules.read() }, signal }).catch((error) => error);
    if (own !== newest) return;
    refuse(answer instanceof Error && answer);
    if (answer instanceof Error || JSON.stringify(seatingOf(answer)) === JSON.stringify(seatingOf(allowed))) return;
    allowed = answer;
    showSeating();
  }

  const seatingOf = ({ most_seats, players, champions }) => [most_seats, players, champions];

  function showSeating() {
    const options = opponentsIn(allowed), count = Math.min(Math.max(kept.count, least_seats), allowed.most_seats);
    const usual = (wanted) => [wanted, ...USUAL_OPPONENTS].find((name) => options.some(([value]) => value === name));
    const counts = range(least_seats, allowed.most_seats).map((n) => [String(n), String(n)]);
    const keep = (change) => ({ target }) => {
      change(target.value);
      remember(`table-${game}`, kept);
      showSeating();
    };
    const opponent = (n) => {
      const control = select("opponent", options, usual(kept.opponents[n - 1]), keep((name) => (kept.opponents[n - 1] = name)));
      control.dataset.key += n;
      return field(count > 2 ? `Opponent ${n}` : "Opponent", control);
    };
    draw(seating, counts.length > 1 && field("Players", select("players", counts, count, keep((n) => (kept.count = Number(n))))), range(1, count - 1).map(opponent));
  }

  async function start(event) {
    event.preventDefault();
    const form = new FormData(event.target), submit = event.target.querySelector("button.primary");
    const name = form.get("name").trim();
    remember("name", name);
    const isLast = form.get("seat") === "last";
    // Seats with the same name are told apart by their colours, which a narrow label cannot cut off.
    const others = form.getAll("opponent").map((player, n, all) => {
      const colour = all.filter((each) => each === player).length > 1 ? `${COLOURS[isLast ? n : n + 1]} ` : "";
      const called = colour + title(player.replace("run:", "")).slice(0, 32);
      return player === "friend" ? { name: called } : { kind: "computer", player, name: called };
    });
    const own = { name: name || "Player", host: true }, seats = isLast ? [...others, own] : [own, ...others];
    Object.assign(submit, { disabled: true, textContent: "Setting up…" });
    await openGame({ game, rules: rules.read(), seats }, own, signal).catch(refuse);
    Object.assign(submit, { disabled: false, textContent: "Start" });
  }

  showSeating();
  checkRules();
  return h("form.panel", { onsubmit: start },
    field("Your name", h("input", { name: "name", maxlength: 40, value: remembered("name", ""), placeholder: "Player" })),
    seating,
    offering.most_seats > 1 && field("Your seat", select("seat", [["first", "First"], ["last", "Last"]], "first")),
    rules.nodes, refusal, h("button.primary", {}, "Start"));
}

export async function lobby(root, signal) {
  const offerings = await callPatiently("lobby", { signal }), unfinished = carryOn();

  function show() {
    const chosen = offerings.find(({ game }) => game === remembered("game")) ?? offerings[0];
    const games = offerings.map(({ game }) =>
      button(game, [h("span.emblem", { "aria-hidden": true }, emblem(game)), title(game)], () => {
        remember("game", game);
        show();
      }, { "aria-pressed": game === chosen.game }));
    draw(root, unfinished, h("h1", {}, "What shall we play?"), h("div.games", {}, games), gameForm(chosen, signal));
  }

  show();
}
