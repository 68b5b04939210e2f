// Tap the dice to keep, then roll on or bank.
import { button, die, h, number } from "./common.js";

const label = (name) => name && name !== "fair" && h("small", {}, name);

export const namedDie = (face, name, rules) => {
  const isWild = rules.loaded.some((each) => each.name === name && each.wild === face);
  return [die(isWild ? "W" : face), label(name)];
};

const inline = (faces, kinds = [], rules) => h("span.pieces.inline", {}, faces.map((face, place) => namedDie(face, kinds[place], rules)));

function nextStep({ move, facts: { total, dice } }, rules) {
  if (move.action === "bank") return `Bank ${number(total)}`;
  return `Roll ${dice.length} ${dice.length === 1 ? "die" : "dice"}${dice.length === rules.dice ? " (hot dice)" : ""}`;
}

export const picture = ({ rules }, option) =>
  ["Keep ", inline(option.move.keep, option.move.kinds, rules), ` for ${number(option.facts.points)}, ${nextStep(option, rules).toLowerCase()}`];

function situation({ dice, kinds, rules, total, scores, seat }) {
  const best = Math.max(...scores.filter((_, other) => other !== seat));
  return [inline(dice, kinds, rules), ` with ${number(total)} at stake, at ${number(scores[seat])} to ${number(best)}`];
}

function told({ kind, text, facts }) {
  return kind === "bank" ? "banks" : kind === "roll" ? `rolls on with ${number(facts.total)} at stake` : text;
}

// The roll that an event tells of, with the dice that were kept raised.
const rolledDice = ({ pieces, facts }) =>
  pieces.map((face, place) => h("span.rolled", {}, die(face, facts.kept.includes(place) ? "kept" : "spent"), label(facts.names[place])));

const leastBank = ({ rules, on_board, to_move }) => Math.max(rules.min_bank, on_board[to_move] ? 0 : rules.opening);
const names = (dice, kinds = []) => dice.map((face, place) => `${face} ${kinds[place] ?? ""}`);

function whyNoBank(view, picked) {
  if (view.rules.must_roll_hot_dice && picked.length === view.dice.length) return "Hot dice must be rolled.";
  return `You need ${number(leastBank(view))} this turn to bank.`;
}

function table({ view, moves, picked, pick, play, result, event }) {
  const goal = h("p.goal", {}, view.closer !== null && !result ? "The final round" : `The first to ${number(view.rules.target)} ${view.rules.final_round ? "starts the final round" : "wins"}`);
  if (result || event) return [goal, event && h("div.row.dice", {}, rolledDice(event))];
  const rolled = names(view.dice, view.kinds), kept = picked.map((place) => rolled[place]).sort().join();
  const keepOf = ({ move }) => names(move.keep, move.kinds);
  const option = (action) => moves.find((each) => keepOf(each).sort().join() === kept && each.move.action === action);
  const [roll, bank] = [option("roll"), option("bank")];
  const toggle = (place) => pick(picked.includes(place) ? picked.filter((other) => other !== place) : [...picked, place]);
  const dice = view.dice.map((face, place) =>
    button(`die${place}`, namedDie(face, view.kinds[place], view.rules), () => toggle(place), {
      kind: "piece", "aria-pressed": picked.includes(place), disabled: !moves.some((each) => keepOf(each).includes(rolled[place])),
    }));
  const advice = !kept ? "Tap the dice to keep." : !roll ? "Every die that you keep must score."
    : `That scores ${number(roll.facts.points)}. ${bank ? "" : whyNoBank(view, picked)}`;
  return [
    goal,
    h("div.row.dice", {}, dice),
    h("p.stake", {}, h("b", {}, number(view.total)), " at stake"),
    moves.length > 0 && [
      h("p", {}, advice),
      h("div.actions", {},
        button("roll", roll ? nextStep(roll, view.rules) : "Roll", () => play(roll.move), { kind: "primary", disabled: !roll }),
        button("bank", bank ? nextStep(bank, view.rules) : "Bank", () => play(bank.move), { kind: "primary", disabled: !bank })),
    ],
  ];
}

export const farkle = {
  table, picture, situation, told, words: (text) => text, pieces: rolledDice, isNotable: ({ kind }) => ["farkle", "target"].includes(kind), drawsPieces: () => true,
};
