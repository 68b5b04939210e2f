// Every run and sweep. A branch stands under its original, and a sweep's runs fold into one row.
import { button, call, draw, h, notify, number } from "../common.js";
import { status } from "./heading.js";
import { tidy } from "./tidy.js";
import { address, count, keepFresh, note, panel, rounded, when } from "./widgets.js";

const newestFirst = (a, b) => (b.started ?? "9").localeCompare(a.started ?? "9");

function result({ best, optimum, unit }) {
  if (best == null) return "";
  return [h("b", {}, rounded(best, 5)), ` ${unit}`, optimum > 0 && `, ${((100 * best) / optimum).toFixed(2)}% of the optimum`];
}

export async function runs(root, signal) {
  const chosen = new Set(), opened = new Set();
  let listing, last, tidied;

  const toggle = (set, name) => () => {
    if (!set.delete(name)) set.add(name);
    show();
  };

  function row(name, facts, detail, indent) {
    const box = { type: "checkbox", "data-key": `choose ${name}`, "aria-label": `Choose ${name}`, onchange: toggle(chosen, name) };
    return h("li.run", { style: `--indent: ${indent}` },
      h("label", {}, h("input", { ...box, checked: chosen.has(name) })),
      h("div", {}, h("a", { href: address("overview", name) }, name), h("p.aside", {}, detail)),
      h("div", {}, status(facts.status), " ", result(facts), facts.cause && h("p.aside", {}, facts.cause)));
  }

  function runRows(run, indent) {
    const detail = [
      run.branch && `branch from generation ${number(run.branch.generation)}`, run.problem, run.kind === "evolution" ? run.workflow ?? run.recipe : run.kind,
      run.generations != null && count(run.generations, "generation"), run.started && when(run.started),
    ];
    const branches = listing.runs.filter((other) => originalOf(other) === run).sort(newestFirst);
    return [row(run.run, run, detail.filter(Boolean).join(" · "), indent), branches.map((branch) => runRows(branch, indent + 1))];
  }

  function sweepRows({ sweep, members }) {
    const best = members.reduce((a, b) => ((b.best ?? -Infinity) > (a.best ?? -Infinity) ? b : a));
    const state = ["running", "unreadable", "failed", "interrupted", "out of time"].find((word) => members.some((run) => run.status === word));
    const unfold = button(`open ${sweep}`, `${opened.has(sweep) ? "Hide" : "Show"} its ${count(members.length, "run")}`,
      toggle(opened, sweep), { kind: "link", "aria-expanded": opened.has(sweep) });
    const detail = [`sweep of ${best.problem} · best: ${best.variant} · `, unfold];
    return [row(sweep, { ...best, cause: null, status: state ?? "finished" }, detail, 0), opened.has(sweep) && members.map((run) => runRows(run, 1))];
  }

  const originalOf = (run) => run.branch?.is_stored && listing.runs.find((other) => other.run === run.branch.run);

  async function tidyChosen(action) {
    tidied = await tidy(action, [...chosen]);
    if (tidied) chosen.clear();
    await refresh();
    show();
  }

  function show() {
    const starts = [h("a.quiet", { href: address("compare") }, "Compare"), h("a.primary", { href: address("new") }, "New run")];
    const top = [h("div.heading", {}, h("div", {}, h("h1", {}, "Runs"), h("p.aside", {}, listing.store)), starts), note(tidied)];
    if (!listing.runs.length) {
      return draw(root, top, panel("There are no runs yet",
        h("p", {}, "Press New run, or build a search of your own in ", h("a", { href: address("editor") }, "the editor"), ".")));
    }
    const swept = Map.groupBy(listing.runs.filter((run) => run.sweep), (run) => run.sweep);
    const sweeps = [...swept].map(([sweep, members]) => ({ sweep, members, started: members[0].started }));
    const entries = [...sweeps, ...listing.runs.filter((run) => !run.sweep && !originalOf(run))].sort(newestFirst);
    const withChosen = (label, act) => button(label, label, act, { disabled: !chosen.size });
    draw(root, top,
      h("div.toolbar", {}, h("span.aside", {}, chosen.size ? `${number(chosen.size)} ticked` : "Tick some runs."),
        withChosen("Overlay", () => (location.hash = address("overview", ...chosen))),
        withChosen("Prune", () => tidyChosen("prune").catch(notify)), withChosen("Delete", () => tidyChosen("delete").catch(notify))),
      h("ul.panel", {}, entries.map((entry) => (entry.members ? sweepRows(entry) : runRows(entry, 0)))));
  }

  async function refresh() {
    listing = await call("runs", { signal });
    if (last !== JSON.stringify(listing)) show();
    last = JSON.stringify(listing);
    return true;
  }

  await keepFresh(signal, refresh);
}
