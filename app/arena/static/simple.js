// The table of any game that has no drawing of its own: its text, and a button for each move.
import { button, h } from "./common.js";

export function simple({ view, moves, play, result }) {
  const lines = view.lines ?? [JSON.stringify(view, null, 1)];
  return [
    lines.length > 0 && h("pre.board", { tabindex: 0 }, lines.join("\n")),
    !result && h("div.moves", {}, moves.map(({ move, text }) => button(`move ${text}`, text, () => play(move), { kind: "primary" }))),
  ];
}
