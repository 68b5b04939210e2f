// Tap in a kingdom to have it scored. Add the domino in hand and the next line, for advice.
import { breakdown, button, draw, field, h, range, ranking, select, signed } from "./common.js";
import { castle, domino, moveByArrows, square, withPlacement, words } from "./kingdomino.js";
import { answerBox, entries } from "./questions.js";
import { rulesForm } from "./rules.js";

const TERRAINS = ["wheat", "forest", "lake", "grassland", "swamp", "mine"];
const CASTLE = "castle", ERASER = "eraser", SHOWN_TURNS = 4;
// A kingdom is its castle's `row,column` on the grid, and its sides by theirs. One that is null is empty.
const BLANK = { kingdoms: [], duelKingdoms: [], owner: 0, brush: "wheat", crowns: 0, held: "", line: ["", "", "", ""], players: 4, discards: 0 };
const place = (key) => key.split(",").map(Number);
const numbers = (first, last) => range(first, last).map((n) => [String(n), String(n)]);

export function adviseKingdomino(offering, signal, dominoes) {
  const editor = h("div.editor"), turn = h("div.contents"), score = answerBox(signal), advice = answerBox(signal);
  const form = rulesForm(offering, "adviser", refresh), [state, set] = entries("kingdomino", BLANK, refresh);
  const size = () => Number(form.read().size), players = () => (size() === 5 ? state.players : 2);
  const newKingdom = () => ({ castle: [0, 1].map(() => (size() - 1) / 2).join(), sides: {} });
  // Each size has kingdoms of its own, as one would not fit the other's grid.
  const ofSize = () => (size() === 5 ? "kingdoms" : "duelKingdoms");
  const owner = () => Math.min(state.owner, players() - 1), kingdomOf = (seat) => state[ofSize()][seat] ?? newKingdom();
  const eachSquare = (cell) => range(0, size() - 1).map((row) => range(0, size() - 1).map((column) => cell(`${row},${column}`)));
  const setKingdom = (kingdom) => set({ [ofSize()]: range(0, 3).map((seat) => (seat === owner() ? kingdom : state[ofSize()][seat] ?? null)) });

  const asGrid = ({ castle: home, sides }) => eachSquare((key) =>
    (key === home ? "C" : sides[key] ? sides[key].terrain + sides[key].crowns : ".")).map((row) => row.join(" ")).join("\n");

  function paint(key) {
    const { castle: home, sides: { [key]: _, ...sides } } = kingdomOf(owner()), { brush, crowns } = state;
    if (brush === CASTLE) setKingdom({ castle: key, sides });
    else if (key !== home) setKingdom({ castle: home, sides: brush === ERASER ? sides : { ...sides, [key]: { terrain: brush, crowns } } });
  }

  function showEditor() {
    const { castle: home, sides } = kingdomOf(owner());
    const brush = (name, picture) => button(`brush ${name}`, picture, () => set({ brush: name }), { kind: "piece", "aria-pressed": state.brush === name, "aria-label": name });
    const crowns = (n) => button(`crowns${n}`, `${n} ♛`, () => set({ crowns: n }), { "aria-pressed": state.crowns === n, "aria-label": `${n} crowns` });
    const cell = (key) => button(key, key === home ? castle() : sides[key] ? square(sides[key]) : h("span.square.empty"), () => paint(key),
      { "aria-label": `Row ${place(key)[0] + 1}, column ${place(key)[1] + 1}: ${key === home ? CASTLE : sides[key] ? words(sides[key]) : "empty"}` });
    const owners = range(0, players() - 1).map((seat) => [String(seat), seat ? `Rival ${seat}’s (optional)` : "Mine"]);
    draw(editor,
      field("Whose kingdom", select("owner", owners, owner(), ({ target }) => set({ owner: Number(target.value) }))),
      h("p.aside", {}, "Choose a terrain and its crowns, then tap its squares. Move the castle first if it is not in the middle."),
      h("div.row.brushes", {}, TERRAINS.map((terrain) => brush(terrain, square({ terrain, crowns: state.crowns }))), brush(CASTLE, castle()), brush(ERASER, h("span.square.empty", {}, "×"))),
      h("div.row", {}, range(0, 3).map(crowns)),
      h("div.kingdom", { style: `--columns: ${size()}`, onkeydown: moveByArrows }, eachSquare(cell)),
      button("clear-kingdom", "Clear", () => setKingdom(null)));
  }

  function showTurn() {
    const options = [["", "None"], ...Object.entries(dominoes).map(([n, [a, b]]) => [n, `${n}: ${words(a)}, ${words(b)}`])];
    const chooser = (label, key, value, change) => field([label, " ", value && domino(value)], select(key, options, value, ({ target }) => change(target.value)));
    draw(turn,
      chooser("In my hand", "held", state.held, (held) => set({ held })),
      h("div.keys", {},
        state.line.map((value, n) => chooser(`Free ${n + 1}`, `line${n}`, value, (next) => set({ line: state.line.with(n, next) }))),
        size() === 5 && field("Players", select("kings", numbers(2, 4), state.players, ({ target }) => set({ players: Number(target.value) }))),
        field("My discards", select("discards", numbers(0, 8), state.discards, ({ target }) => set({ discards: Number(target.value) })))));
  }

  function showAdvice(ranked) {
    const { castle: home, sides } = kingdomOf(0), fromCastle = (key) => place(key).map((at, axis) => at - place(home)[axis]).join();
    const own = new Map(Object.entries(sides).map(([key, side]) => [fromCastle(key), side]));
    const row = (move) => h("span.turn", {},
      move.place ? [withPlacement(own, move.place), signed(move.points)] : state.held && "It fits nowhere.",
      move.pick && h("span", {}, "Pick ", domino(move.pick)));
    return ranking({ ...ranked, moves: ranked.moves.slice(0, SHOWN_TURNS) }, row);
  }

  function refresh() {
    showEditor();
    showTurn();
    const rules = form.read(), line = state.line.filter(Boolean);
    if (!Object.keys(kingdomOf(owner()).sides).length) score.prompt("Its score will show here, region by region.");
    else score.ask("advice/kingdomino/score", { kingdom: asGrid(kingdomOf(owner())), rules }, (scored) => breakdown(scored.breakdown, scored.score));
    if (!state.held && !line.length) return advice.prompt("Choose the domino in your hand, and the free ones in the next line.");
    const rivals = range(1, players() - 1).map(kingdomOf).filter(({ sides }) => Object.keys(sides).length).map(asGrid);
    advice.ask("advice/kingdomino", { kingdom: asGrid(kingdomOf(0)), domino: state.held || null, line, rivals, players: players(), discards: state.discards, rules }, showAdvice);
  }

  refresh();
  return [editor, score.node, h("h3", {}, "Where should it go, and what should I pick?"), turn, advice.node, form.nodes];
}
