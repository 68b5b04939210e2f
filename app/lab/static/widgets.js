// What the lab's pages share.
import { button, h, notify, number, reason, request } from "../common.js";

const FIRST_ROWS = 500;
const PLAYER_COLUMNS = ["player_id", "parent_a", "parent_b", "champion_id"];
const POLL_MILLISECONDS = 1000;
// A refresh waits this many times as long as the last one took, to leave the machine to the run.
const POLL_PATIENCE = 3;

export const address = (...words) => `#/${words.filter((word) => word != null).map(encodeURIComponent).join("/")}`;
export const isPhone = () => innerWidth < 700;

export function withQuery(path, options) {
  const pairs = Object.entries(options).flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
  return `${path}?${new URLSearchParams(pairs.filter(([, value]) => value != null))}`;
}

export const problem = (error) => h("p.problem", { role: "alert" }, reason(error));
export const note = (text) => text && h("p.note", {}, text);
export const commandLine = (text) => h("code.command", {}, text);
export const panel = (heading, ...children) => h("section.panel", {}, heading && h("h2", {}, heading), children);
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const playerLink = (run, id) => h("a", { href: address("player", run, id) }, String(id));
export const sqlLink = (sql, axes = []) => h("a.sql", { href: address("sql", sql, ...axes) }, "Open in SQL");
export const when = (started) => new Date(started).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function shown(value) {
  if (value === null || value === undefined) return "";
  if (typeof value === "object") return JSON.stringify(value);
  return typeof value === "number" && !Number.isInteger(value) ? rounded(value, 6) : String(value);
}

// To these significant digits, but never to fewer than two decimals.
export const rounded = (value, digits) =>
  String(Number(Math.abs(value) >= 10 ** (digits - 2) ? value.toFixed(2) : value.toPrecision(digits)));

export function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  return `${(1000 * seconds).toFixed(seconds < 0.01 ? 1 : 0)} ms`;
}

// A table that scrolls in its own box. Ids link to their players, if `run` or a column says whose they are.
export function grid({ columns, numeric, rows }, { run, lead } = {}) {
  const runAt = columns.indexOf("run"), body = h("tbody");
  const cell = (row, place) => {
    const value = row[place], owner = row[runAt] ?? run;
    if (owner && Number.isInteger(value) && PLAYER_COLUMNS.includes(columns[place])) return playerLink(owner, value);
    return place === runAt && value ? h("a", { href: address("overview", value) }, shown(value)) : shown(value);
  };
  const aligned = (tag, place) => `${tag}.${numeric[place] ? "number" : "text"}`;
  const more = button("more", "Show more rows", addRows);
  function addRows() {
    const from = body.children.length;
    body.append(...rows.slice(from, from + FIRST_ROWS).map((row, n) =>
      h("tr", {}, lead && h("td", {}, lead(from + n)), row.map((_, place) => h(aligned("td", place), { title: numeric[place] && row[place] }, cell(row, place))))));
    more.hidden = body.children.length === rows.length;
  }
  addRows();
  const head = h("tr", {}, lead && h("td"), columns.map((name, place) => h(aligned("th", place), { scope: "col" }, name)));
  return h("div.grid.scroll", { tabindex: 0 }, h("table", {}, h("thead", {}, head), body), more);
}

export const download = async (name, path, options) => saveFile(name, await (await request(path, options)).blob());

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

// Wraps `load(signal, …)` so that each call cancels the one before, and a slow answer never replaces a later one.
export function latest(pageSignal, load) {
  let loading;
  return async (...words) => {
    loading?.abort();
    const { signal } = (loading = new AbortController());
    try {
      await load(AbortSignal.any([pageSignal, signal]), ...words);
    } catch (error) {
      if (!signal.aborted) throw error; // a later call has taken its place
    }
  };
}

// Calls `refresh` now, and then again and again until it returns false or the page is left.
export async function keepFresh(signal, refresh) {
  let took = 0, again = true;
  const timed = async () => {
    const began = performance.now();
    again = await refresh();
    took = performance.now() - began;
  };
  const later = () => setTimeout(async () => {
    if (signal.aborted || !again) return;
    if (!document.hidden) await timed().then(() => notify(null), notify);
    later();
  }, Math.max(POLL_MILLISECONDS, POLL_PATIENCE * took));
  await timed();
  later();
}
