// Tap the dice to keep, then roll on or bank.
import { button, die, h, number, piece, title } from "./common.js";

// The server writes dice as `keep 1 5:odd`, as `keeps 115`, or as `115 with` at the start of a line.
const DICE = /((?<=keeps? )[1-6W](?:[1-6W]|:[^\s,]+| (?=[1-6W]))*|^[1-6W]{1,6}(?= with|$)|(?<=like )[1-6]+)/i;
const drawnDie = ([, face, name]) => [die(face.toUpperCase()), name && h("small", {}, name)];

export const withDice = (text) =>
  text.split(DICE).map((part, place) => (place % 2 ? h("span.pieces.inline", {}, [...part.matchAll(/([1-6W])(?::([^\s,]+))?/gi)].map(drawnDie)) : part));

export const namedDie = (face, name, rules) => {
  const isWild = rules.loaded.some((each) => each.name === name && each.wild === face);
  return [die(isWild ? "W" : face), name && name !== "fair" && h("small", {}, name)];
};

const leastBank = ({ rules, on_board, to_move }) => Math.max(rules.min_bank, on_board[to_move] ? 0 : rules.opening);
const names = (dice, kinds = []) => dice.map((face, place) => `${face} ${kinds[place] ?? ""}`);

function whyNoBank(view, picked) {
  if (view.rules.must_roll_hot_dice && picked.length === view.dice.length) return "Hot dice must be rolled.";
  return `You need ${number(leastBank(view))} this turn to bank.`;
}

// The roll that an event tells of, with the dice that were kept raised.
function pastRoll({ text, pieces }) {
  const kept = [...(text.match(/^keeps (\S+)/)?.[1] ?? "")];
  const isKept = (face) => kept.includes(face) && kept.splice(kept.indexOf(face), 1);
  return h("div.row.dice", {}, pieces.map((face) => die(face, isKept(face) ? "kept" : "spent")));
}

function table({ view, moves, picked, pick, play, result, event }) {
  const goal = h("p.goal", {}, view.closer !== null && !result ? "The final round" : `The first to ${number(view.rules.target)} ${view.rules.final_round ? "starts the final round" : "wins"}`);
  if (result || event) return [goal, event && pastRoll(event)];
  const rolled = names(view.dice, view.kinds), kept = picked.map((place) => rolled[place]).sort().join();
  const keepOf = ({ move }) => names(move.keep, move.kinds);
  const option = (action) => moves.find((each) => keepOf(each).sort().join() === kept && each.move.action === action);
  const [roll, bank] = [option("roll"), option("bank")];
  const toggle = (place) => pick(picked.includes(place) ? picked.filter((other) => other !== place) : [...picked, place]);
  const dice = view.dice.map((face, place) =>
    button(`die${place}`, namedDie(face, view.kinds[place], view.rules), () => toggle(place), {
      kind: "piece", "aria-pressed": picked.includes(place), disabled: !moves.some((each) => keepOf(each).includes(rolled[place])),
    }));
  const last = (text) => title(text.split(", ").at(-1));
  const advice = !kept ? "Tap the dice to keep." : !roll ? "Every die that you keep must score."
    : `That scores ${roll.text.match(/ for ([\d,]+),/)[1]}. ${bank ? "" : whyNoBank(view, picked)}`;
  return [
    goal,
    h("div.row.dice", {}, dice),
    h("p.stake", {}, h("b", {}, number(view.total)), " at stake"),
    moves.length > 0 && [
      h("p", {}, advice),
      h("div.actions", {},
        button("roll", roll ? last(roll.text) : "Roll", () => play(roll.move), { kind: "primary", disabled: !roll }),
        button("bank", bank ? last(bank.text) : "Bank", () => play(bank.move), { kind: "primary", disabled: !bank })),
    ],
  ];
}

export const farkle = { table, words: withDice, piece, isNotable: ({ text }) => /^(farkles|reaches)/.test(text), drawsPieces: () => true };
