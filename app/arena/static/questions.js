// What the adviser's panels share.
import { callPatiently, draw, h, pause, remember, remembered, title } from "./common.js";

// Someone who is typing or editing rules may not be done, and each new set of rules has to be solved.
const SETTLE_MS = 250;

// A place for an answer. Only the newest question is pursued. `labels` are the page's names for its fields.
export function answerBox(signal, labels = {}) {
  const inPagesWords = ({ field, reason, message }) => (labels[field] ? `“${labels[field]}” cannot be used: ${reason}.` : title(message));
  const node = h("div.answer", { "aria-live": "polite" });
  let asking = new AbortController();
  function say(...children) {
    asking.abort();
    draw(node, children);
  }
  async function ask(path, body, show) {
    say(h("p.aside", {}, "Working it out…"));
    asking = new AbortController();
    const either = AbortSignal.any([signal, asking.signal]);
    await pause(SETTLE_MS);
    const nodes = await callPatiently(path, { body, signal: either }).then(show, (error) => h("p.error", {}, inPagesWords(error)));
    if (!either.aborted) draw(node, nodes);
  }
  return { node, ask, prompt: (text, ...more) => say(h("p.aside", {}, text), more) };
}

// What has been entered in a panel, which outlasts a reload. `set` changes it and calls `refresh`.
export function entries(game, blank, refresh) {
  const key = `adviser-${game}`, state = { ...blank, ...remembered(key, {}) };
  const set = (changes) => {
    remember(key, Object.assign(state, changes));
    refresh();
  };
  return [state, set];
}

// Its text goes as it was typed, since the server has the one reader of numbers and cards.
// It goes at each key, or a redraw would lose it.
export const textInput = (name, value, oninput, properties = {}) =>
  h("input", { name, value, "data-key": name, oninput: ({ target }) => oninput(target.value.trim()), ...properties });

export const pointsInput = (name, value, oninput) => textInput(name, value, oninput, { inputmode: "numeric", placeholder: 0 });
export const checkbox = (name, checked, onchange) => h("input", { type: "checkbox", name, checked, onchange: ({ target }) => onchange(target.checked) });
