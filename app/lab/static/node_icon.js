// The coloured square that stands for a node, on a run's canvas and in the editor.
import { h } from "../common.js";

// The first of these that matches a stock node's name gives its colour and its sign.
const KINDS = [
  [/^Players|^Parents|Loop Start|Reader|Random Players|Immigrants|Sampler/, "source", "▶\ufe0e"],
  [/Writer|^Children/, "writer", "■"],
  [/Fitness|Scorer/, "scorer", "★"],
  [/Selector|Filter|Sampling/, "rows", "▼"],
  [/Sorter/, "rows", "↓"],
  [/Splitter/, "rows", "<"],
  [/Concatenate/, "rows", ">"],
  [/Joiner/, "rows", "+"],
  [/Label/, "genes", "?"],
  [/Crossover/, "genes", "×"],
  [/Mutation|Update/, "genes", "~"],
  [/./, "rows", "#"],
];

export function lookOf(name, isOwn) {
  const [, colour, sign] = isOwn ? [null, "own", "ƒ"] : KINDS.find(([words]) => words.test(name));
  return { colour, sign };
}

export function nodeIcon(name, isOwn) {
  const { colour, sign } = lookOf(name, isOwn);
  return h(`span.icon.${colour}`, { "aria-hidden": true }, sign);
}
