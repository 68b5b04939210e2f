// The rows of a form for Farkle's rule `loaded`, which choose from the dice that ship.
import { button, call, draw, h, notify, range, select } from "./common.js";

let named = null;

// `owners` labels the dice of everyone, of seat 0 and of seat 1.
export function loadedDice(entries, owners, onchange) {
  const root = h("div.loaded"), seats = ["", "0", "1"].map((seat, place) => [seat, owners[place]]);
  const set = (next) => {
    onchange((entries = next));
    show();
  };
  const row = (entry, place) => {
    const change = (changes) => set(entries.with(place, { name: entry.name, count: entry.count, seat: entry.seat, ...changes }));
    const labelled = (label, control) => Object.assign(control, { ariaLabel: label });
    return h("div", {},
      labelled("How many", select(`count${place}`, range(1, 6).map((n) => [String(n), String(n)]), entry.count, ({ target }) => change({ count: Number(target.value) }))),
      labelled("Which die", select(`die${place}`, named.map(({ name }) => [name, name]), entry.name, ({ target }) => change({ name: target.value }))),
      labelled("Whose", select(`owner${place}`, seats, entry.seat ?? "", ({ target }) => change({ seat: target.value ? Number(target.value) : null }))),
      button(`remove${place}`, "×", () => set(entries.toSpliced(place, 1)), { "aria-label": `Remove ${entry.name}` }));
  };
  async function show() {
    named ??= await call("advice/farkle/dice").catch(notify);
    if (named) draw(root, entries.map(row), button("add-die", "Add a loaded die", () => set([...entries, { name: "Odd", count: 1, seat: 0 }])));
  }
  show();
  return root;
}
