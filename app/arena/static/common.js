// What every page shares. All text goes in as text nodes, so a name can never be markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const drawn = ["svg", "circle", "path", "rect", "text"].includes(name);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("aria-") ? value != null : value !== false && value != null) node.setAttribute(key, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

// Redraws, and gives the focus and the caret back to the same control, or else the focus to the first in play.
export function draw(parent, ...children) {
  const had = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const { selectionStart, selectionEnd } = document.activeElement;
  const idle = had || document.activeElement === document.body;
  parent.replaceChildren(h("div.contents", {}, children));
  const same = had && parent.querySelector(`[data-key="${CSS.escape(had)}"]:enabled`);
  if (idle) (same || parent.querySelector(".play button:enabled"))?.focus({ preventScroll: true });
  if (same?.type === "text") same.setSelectionRange(selectionStart, selectionEnd);
}

const NOT_ANSWERING = "Ludogen is not answering. Nothing is lost.";
const RETRY_MS = 1000;

// A fetch that reaches no server fails with a TypeError, and a server that is stopping says so.
const isAway = (error) => error instanceof TypeError || error.isStopping;
export const reason = (error) => (isAway(error) ? NOT_ANSWERING : error.message);

export async function request(path, { body, token, signal } = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { method: body ? "POST" : "GET", body: JSON.stringify(body), headers, signal });
  if (document.getElementById("notice").dataset.away === "true") notify(null);
  if (response.ok) return response;
  const { detail, ...facts } = await response.json().catch(() => ({ detail: "Ludogen could not answer that. Try again." }));
  throw Object.assign(new Error(detail), { ...facts, status: response.status, isStopping: response.headers.has("Retry-After") });
}

export const call = async (path, options) => (await request(path, options)).json();

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

// For a request that is safe to repeat: it is, for as long as the server is away or busy.
export async function callPatiently(path, options) {
  for (;;) {
    try {
      return await call(path, options);
    } catch (error) {
      if (isAway(error)) notify(error);
      else if (error.status !== 429) throw error;
      await pause(RETRY_MS);
    }
  }
}

export function notify(error) {
  const notice = document.getElementById("notice");
  if (error?.name === "AbortError") return;
  notice.replaceChildren(...(error ? [h("span", {}, reason(error)), button("close-notice", "×", () => notify(null), { "aria-label": "Close" })] : []));
  notice.dataset.away = Boolean(error && isAway(error));
  notice.hidden = !error;
}

export const number = (value) => value.toLocaleString("en");
export const title = (text) => text[0].toUpperCase() + text.slice(1);
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
export const signed = (value) => (value < 0 ? "−" : "+") + number(Math.abs(value));
// Adding 0 turns -0 into 0.
const twoPlaces = (value) => (Math.round(100 * value) / 100 + 0).toFixed(2);
const percent = (chance) => (chance > 0 && chance < 0.00005 ? "<0.01%" : `${twoPlaces(100 * chance)}%`);
export const worth = (value, unit) => (unit === "chance of winning" ? percent(value) : twoPlaces(value));

export const button = (key, label, onclick, properties = {}) =>
  h(`button.${properties.kind ?? ""}`, { type: "button", "data-key": key, onclick, ...properties, kind: null }, label);

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

export const select = (name, options, chosen, onchange) =>
  h("select", { name, "data-key": name, onchange: onchange ?? (() => {}) },
    options.map(([value, label]) => h("option", { value, selected: value === String(chosen) }, label)));

export const remembered = (key, otherwise) => JSON.parse(localStorage.getItem(key)) ?? otherwise;
export const remember = (key, value) => localStorage.setItem(key, JSON.stringify(value));

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

// A wild face is "W".
export const die = (face, mark = "") =>
  h(`svg.die.${mark}`, { viewBox: "0 0 40 40", role: "img", "aria-label": face === "W" ? "wild" : face },
    h("rect", { x: 1, y: 1, width: 38, height: 38, rx: 8 }),
    face === "W" ? h("text", { x: 20, y: 29 }, "★") : PIPS[face - 1].map((pip) => h("circle", { cx: 10 + 10 * (pip % 3), cy: 10 + 10 * Math.floor(pip / 3), r: 3.6 })));

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };

export function card(name) {
  if (!name) return h("span.card.back", { role: "img", "aria-label": "a hidden card" });
  const rank = name[0].replace("T", "10"), [symbol, suit] = SUITS[name[1]] ?? ["", "any"];
  return h(`span.card.${suit}`, { role: "img", "aria-label": `${rank} of ${suit}` }, h("b", {}, rank), `${symbol}\ufe0e`);
}

export const withSuits = (text) =>
  text.replaceAll(/\b([2-9TJQKA])([CDHS])\b/g, (_, rank, suit) => `${rank.replace("T", "10")}${SUITS[suit][0]}\ufe0e`);

export const piece = (name) => (name.length === 1 ? die(name) : card(name));

// `row` gives what stands beside each value. With `choose`, the rows are buttons.
export function ranking({ unit, note, moves }, row, choose, chosen) {
  const item = (rated, place) => {
    const words = [h("b", {}, worth(rated.value, unit)), h("span", {}, row(rated), rated.chance != null && h("small", {}, ` · play it ${Math.round(100 * rated.chance)}% of the time`))];
    return h("li", {}, choose ? button(`hint${place}`, words, () => choose(rated), { "aria-pressed": chosen && rated === chosen }) : h("div", {}, words));
  };
  return [h("ol.ranking", {}, moves.map(item)), h("p.aside", {}, `By ${unit}${unit === "chance of winning" ? ", with a tie as half" : ""}. ${note ?? "These are exact."}`)];
}

export const breakdown = (lines, total) =>
  h("table.breakdown", {}, lines.map(({ text, points }) => h("tr", {}, h("th", {}, title(text)), h("td", {}, number(points)))),
    total !== undefined && h("tr.total", {}, h("th", {}, "Total"), h("td", {}, number(total))));
