// Vega-Lite charts. The server lays each one out for the width that it will have.
import { h } from "../common.js";
import { sqlLink } from "./widgets.js";

const TWO_COLUMNS = 1200, GAP = 12, PADDING = 26;

export function chartWidth(root) {
  const across = root.clientWidth >= TWO_COLUMNS ? 2 : 1;
  return Math.floor((root.clientWidth - GAP * (across - 1)) / across) - PADDING;
}

// Returns the chart in a figure, which may then be put on the page. `signal` ends its life.
export async function chart({ spec, sql, axes }, signal) {
  const { vegaEmbed } = await import("./vendor/vega.js");
  const drawing = h("div");
  // With `ast`, Vega interprets its expressions, and so needs no eval.
  const { finalize } = await vegaEmbed(drawing, spec, { actions: false, ast: true, renderer: "svg" });
  signal.addEventListener("abort", finalize);
  return h("figure.chart", {}, drawing, sql && h("figcaption", {}, sqlLink(sql, axes)));
}

// Calls `redraw` once the window has settled at another width.
export function onWidthChange(root, signal, redraw) {
  let width = root.clientWidth, timer;
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (signal.aborted || root.clientWidth === width) return;
      width = root.clientWidth;
      redraw();
    }, 250);
  }, { signal });
}
