// Tap the dice to keep, then roll on or bank.
import { button, die, h, number, title } from "./common.js";

export function farkle({ view, moves, picked, pick, play, result }) {
  if (result) return [];
  const kept = picked.map((place) => view.dice[place]).sort().join("");
  const option = (action) => moves.find(({ move }) => move.keep.join("") === kept && move.action === action);
  const [roll, bank] = [option("roll"), option("bank")];
  const toggle = (place) => pick(picked.includes(place) ? picked.filter((other) => other !== place) : [...picked, place]);
  const dice = view.dice.map((face, place) =>
    button(`die${place}`, die(face), () => toggle(place), {
      kind: "piece", "aria-pressed": picked.includes(place), disabled: !moves.some(({ move }) => move.keep.includes(face)),
    }));
  const last = (text) => title(text.split(", ").at(-1));
  const advice = !kept ? "Tap the dice to keep." : !roll ? "Every die that you keep must score."
    : title(roll.text.split(", ")[0]) + (bank ? "." : ". You cannot bank that yet.");
  return [
    h("p.stake", {}, h("b", {}, number(view.total)), " at stake", view.closer !== null && " in the final round"),
    h("div.row", {}, dice),
    moves.length > 0 && [
      h("p", {}, advice),
      h("div.actions", {},
        button("roll", roll ? last(roll.text) : "Roll", () => play(roll.move), { kind: "primary", disabled: !roll }),
        button("bank", bank ? last(bank.text) : "Bank", () => play(bank.move), { kind: "primary", disabled: !bank })),
    ],
  ];
}
