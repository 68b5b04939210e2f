// Kingdoms and the line. To place, tap a lit square for each half in turn.
import { button, h, range } from "./common.js";

let dominoes = null;

export async function loadDominoes() {
  dominoes ??= await (await fetch("dominoes.json")).json();
}

const words = ({ terrain, crowns }) => terrain + (crowns ? ` with ${crowns} crown${crowns > 1 ? "s" : ""}` : "");

export const square = (side, mark = "") =>
  h(`span.square.${side.terrain}.${mark}`, { role: "img", title: words(side), "aria-label": words(side) }, h("span", {}, "♛".repeat(side.crowns)));

const domino = (number) => h("span.domino", {}, dominoes[number].map((side) => square(side)));

// Either half of a domino with like sides can go first.
function placements(moves) {
  return moves.flatMap(({ move }) => {
    if (!move.place) return [];
    const [number, ...at] = move.place, [a, b] = dominoes[number], ends = [at.slice(0, 2).join(), at.slice(2).join()];
    return [{ move, ends }, ...(words(a) === words(b) ? [{ move, ends: ends.toReversed() }] : [])];
  });
}

function kingdom(placed, { options = [], holding, picked = [], pick, play, fresh = [] } = {}) {
  const sides = new Map(placed.flatMap(([number, ...at]) => [[at.slice(0, 2).join(), dominoes[number][0]], [at.slice(2).join(), dominoes[number][1]]]));
  const squares = ["0,0", ...sides.keys(), ...options.flatMap(({ ends }) => ends)].map((key) => key.split(",").map(Number));
  const [rows, columns] = [0, 1].map((axis) => range(Math.min(...squares.map((s) => s[axis])), Math.max(...squares.map((s) => s[axis]))));
  const cell = (key) => {
    if (key === "0,0") return h("span.square.castle", { role: "img", "aria-label": "castle" }, h("span", {}, "♜"));
    if (sides.has(key)) return square(sides.get(key), fresh.includes(key) ? "fresh" : "");
    const [row, column] = key.split(","), label = (what) => ({ "aria-label": `${what} at row ${row}, column ${column}` });
    if (key === picked[0]) return button(key, square(dominoes[holding][0]), () => pick([]), { kind: "chosen", ...label("Take back the half") });
    const option = options.find(({ ends }) => (picked.length ? ends[0] === picked[0] && ends[1] === key : ends[0] === key));
    if (!option) return h("span.square.empty");
    const side = dominoes[holding][picked.length];
    return button(key, square(side), () => (picked.length ? play(option.move) : pick([key])), { kind: "legal", ...label(`Put the ${words(side)}`) });
  };
  return h("div.kingdom", { style: `--columns: ${columns.length}` }, rows.map((row) => columns.map((column) => cell(`${row},${column}`))));
}

// The server writes a domino as `#39 G|S1`, or as `#39 G at (0, 1), S1 at (0, 2)`.
export const withDominoes = (text) =>
  text.replaceAll(/[A-Z]\d? at (\(.*?\)), [A-Z]\d? at (\(.*?\))/g, "at $1 and $2").split(/#(\d+)(?: [A-Z]\d?\|[A-Z]\d?)?/)
    .map((part, place) => (place % 2 ? domino(part) : part));

export const preview = ({ view, seat }, { place }) =>
  kingdom([...view.kingdoms[seat], place], { fresh: [place.slice(1, 3).join(), place.slice(3).join()] });

export function kingdomino({ view, moves, picked, pick, play, seat, name }) {
  const options = placements(moves), holding = options.length ? view.line[0].domino : null;
  const king = (owner) => h(`small.king.${owner === null ? "" : `seat${owner}`}`, {}, owner === null ? "free" : name(owner));
  const slot = ({ domino: number, king: owner }) => {
    const open = moves.find(({ move }) => move.pick === number), face = [domino(number), king(owner)];
    return open ? button(`pick${number}`, face, () => play(open.move), { kind: "slot" }) : h("span.slot", {}, face);
  };
  const line = (label, slots) => slots.length > 0 && h("div.line", {}, h("h2", {}, label), slots.map(slot));
  const prompt = holding
    ? [domino(holding), `Tap a lit square for the ${dominoes[holding][picked.length].terrain}${picked.length ? ", or the first half to take it back" : " half"}.`]
    : "Pick your next domino. The further left, the sooner you choose next round.";
  return [
    moves.length > 0 && h("p.prompt", {}, prompt),
    seat !== null && kingdom(view.kingdoms[seat], { options, holding, picked, pick, play }),
    line("Next line", view.offer),
    line("To be placed", view.line.filter((each) => each.domino)),
    h("div.rivals", {}, view.kingdoms.map((placed, owner) => owner !== seat && h("figure", {}, h("figcaption", {}, king(owner)), kingdom(placed)))),
  ];
}
