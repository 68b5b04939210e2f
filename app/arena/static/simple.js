// The table of any game that has no drawing of its own: its text, and a button for each move.
import { button, h } from "./common.js";

function table({ view, moves, play }) {
  const lines = view.lines ?? [JSON.stringify(view, null, 1)];
  return [
    lines.length > 0 && h("pre.board.scroll", { tabindex: 0 }, lines.join("\n")),
    h("div.moves", {}, moves.map(({ move, text }) => button(`move ${text}`, text, () => play(move), { kind: "primary" }))),
  ];
}

export const simple = { table, words: (text) => text };
