// Kingdoms and the line. To place, tap a lit square for each half in turn.
import { button, h, range, signed, title } from "./common.js";

let dominoes = null;

export async function loadDominoes() {
  return dominoes ??= await (await fetch("dominoes.json")).json();
}

export const words = ({ terrain, crowns }) => terrain + (crowns ? ` with ${crowns} crown${crowns > 1 ? "s" : ""}` : "");

export const square = (side, mark = "") =>
  h(`span.square.${side.terrain}.${mark}`, { role: "img", title: words(side), "aria-label": words(side) }, h("span", {}, side.crowns > 1 && side.crowns, side.crowns > 0 && "♛"));

export const domino = (number) => h("span.domino", {}, dominoes[number].map((side) => square(side)));

// Either half of a domino with like sides can go first.
function placements(moves) {
  return moves.flatMap(({ move }) => {
    if (!move.place) return [];
    const [number, ...at] = move.place, [a, b] = dominoes[number], ends = [at.slice(0, 2).join(), at.slice(2).join()];
    return [{ move, ends }, ...(words(a) === words(b) ? [{ move, ends: ends.toReversed() }] : [])];
  });
}

const halves = ([number, ...at]) => [[at.slice(0, 2).join(), dominoes[number][0]], [at.slice(2).join(), dominoes[number][1]]];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// Goes to the nearest button that lies that way. Buttons are keyed by `row,column`.
export function moveByArrows(event) {
  const way = ARROWS[event.key], at = (node) => node.dataset.key.split(",").map(Number);
  if (!way || !event.target.dataset.key) return;
  event.preventDefault();
  const [row, column] = at(event.target);
  const options = [...event.currentTarget.querySelectorAll("button")].map((node) => {
    const [down, right] = [at(node)[0] - row, at(node)[1] - column];
    return { node, ahead: down * way[0] + right * way[1], aside: Math.abs(down * way[1] + right * way[0]) };
  });
  const cost = ({ ahead, aside }) => ahead + 3 * aside;
  options.filter(({ ahead }) => ahead > 0).sort((a, b) => cost(a) - cost(b))[0]?.node.focus();
}

export const castle = () => h("span.square.castle", { role: "img", "aria-label": "castle" }, h("span", {}, "♜"));

// `sides` is a map from `row,column`, with the castle at 0,0.
function kingdom(sides, { options = [], holding, picked = [], pick, play, fresh = [] } = {}) {
  const squares = ["0,0", ...sides.keys(), ...options.flatMap(({ ends }) => ends)].map((key) => key.split(",").map(Number));
  const [rows, columns] = [0, 1].map((axis) => range(Math.min(...squares.map((s) => s[axis])), Math.max(...squares.map((s) => s[axis]))));
  const cell = (key) => {
    if (key === "0,0") return castle();
    if (sides.has(key)) return square(sides.get(key), fresh.includes(key) ? "fresh" : "");
    const [row, column] = key.split(","), label = (what) => ({ "aria-label": `${what} at row ${row}, column ${column}` });
    if (key === picked[0]) return button(key, square(dominoes[holding][0]), () => pick([]), { kind: "chosen", ...label("Take back the half") });
    const option = options.find(({ ends }) => (picked.length ? ends[0] === picked[0] && ends[1] === key : ends[0] === key));
    if (!option) return h("span.square.empty");
    const side = dominoes[holding][picked.length];
    return button(key, square(side), () => (picked.length ? play(option.move) : pick([key])), { kind: "legal", ...label(`Put the ${words(side)}`) });
  };
  return h("div.kingdom", { style: `--columns: ${columns.length}`, onkeydown: moveByArrows }, rows.map((row) => columns.map((column) => cell(`${row},${column}`))));
}

const sidesOf = (placements) => new Map(placements.flatMap(halves));

export const withPlacement = (sides, place) => kingdom(new Map([...sides, ...halves(place)]), { fresh: halves(place).map(([key]) => key) });

// The server writes a domino as `#39 G|S1`.
const withDominoes = (text) => text.split(/#(\d+)(?: [A-Z]\d?\|[A-Z]\d?)?/).map((part, place) => (place % 2 ? domino(part) : part));

const picture = (view, { move, text, facts }) =>
  (move.place ? [withPlacement(sidesOf(view.kingdoms[view.seat]), move.place), signed(facts.points)] : withDominoes(title(text)));

const final = (view, seat) => kingdom(sidesOf(view.kingdoms[seat]));

function table(shown) {
  if (shown.result) return null;
  const { view, moves, picked, pick, play, seat, name, event } = shown;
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
  // A placement is shown in its own kingdom, whoever's that is.
  const placer = event?.kind === "place" ? event.seat : null, large = placer ?? seat;
  const fresh = placer === null ? [] : halves(view.kingdoms[placer].at(-1)).map(([key]) => key);
  const offer = line("Next line", view.offer), isPicking = moves.length > 0 && !holding;
  return [
    h("p.prompt", {}, moves.length > 0 ? prompt : large !== null && `${large === seat ? "Your" : `${name(large)}’s`} kingdom`),
    isPicking && offer,
    large !== null && kingdom(sidesOf(view.kingdoms[large]), { options, holding, picked, pick, play, fresh }),
    !isPicking && offer,
    line("To be placed", view.line.filter((each) => each.domino)),
    h("div.rivals", {}, view.kingdoms.map((placed, owner) => owner !== seat && h("figure", {}, h("figcaption", {}, king(owner)), kingdom(sidesOf(placed))))),
  ];
}

export const kingdomino = { table, picture, final, words: withDominoes, load: loadDominoes, isNotable: ({ kind }) => kind === "discard" };
