// The progress of one run, or of several overlaid. It grows while any of them does.
import { call, draw, h, notify } from "../common.js";
import { chart, chartWidth, onWidthChange } from "./charts.js";
import { heading, status } from "./heading.js";
import { jobPanel } from "./job.js";
import { address, commandLine, count, grid, keepFresh, note, panel, playerLink, rounded, withQuery } from "./widgets.js";

const MAX_NAMED = 6;

function figures({ run, unit, optimum }, { exact, holdout, holdout_se, champion_id }) {
  const value = exact ?? holdout, figure = (big, ...words) => h("div", {}, h("b", {}, big), words);
  return h("div.figures", {},
    figure(rounded(value, 5), `${unit}, ${exact === null ? "held out" : "exact"}`),
    optimum > 0 && figure(`${((100 * value) / optimum).toFixed(2)}%`, `of the optimum, ${rounded(optimum, 5)}`),
    figure(`${rounded(holdout, 5)} ± ${rounded(holdout_se ?? 0, 2)}`, "held out, ± standard error"),
    figure(playerLink(run, champion_id), "is the champion"));
}

function jointHeading(names, runs) {
  const named = runs.map((run) => h("span", {}, h("a", { href: address("overview", run.run) }, run.run), " ", status(run.status)));
  return h("div.heading", {}, h("div", {}, h("h1", {}, names.join(" and ")), h("p.toolbar", {}, runs.length > MAX_NAMED ? count(runs.length, "run") : named)));
}

export async function overview(root, signal, ...names) {
  let drawn = new AbortController(), last;
  signal.addEventListener("abort", () => drawn.abort());

  async function refresh() {
    const width = chartWidth(root);
    const page = await call(withQuery("overview", { run: names, width }), { signal });
    const { runs, jobs, findings = [], verdicts = [], tables } = page, state = JSON.stringify([runs, jobs, page.nightly, width]);
    if (state !== last) {
      const old = drawn;
      [drawn, last] = [new AbortController(), state];
      const charts = await Promise.all(page.charts.map((each) => chart(each, drawn.signal)));
      const isOvertaken = state !== last;
      if (!isOvertaken) draw(root,
        runs.length === 1 ? heading(runs[0], "overview") : jointHeading(names, runs),
        verdicts.length > 0 && h("section.panel.verdict", {},
          h("h2", {}, jobs.some((job) => job.done < job.planned) ? "The verdict so far" : "The verdict"), verdicts.map((text) => h("p", {}, text))),
        jobs.map((job) => jobPanel(job, page, refresh)),
        runs.every((run) => !run.length) && note("Nothing is stored yet."),
        page.last && figures(runs[0], page.last),
        findings.length > 0 && panel(null, findings.map(({ verdict, evidence, command }) =>
          [h("p", {}, h("b", {}, verdict), " ", evidence), command && commandLine(command)])),
        h("div.charts", {}, charts.map((each) => panel(null, each))),
        tables.map((table) => panel(table.title, grid(table))));
      old.abort();
    }
    // A sweep may be between two of its runs, and a run that has stopped may be resumed.
    return runs.some((run) => run.status === "running") || jobs.some((job) => job.can_stop || job.resume || job.done < job.planned);
  }

  await keepFresh(signal, refresh);
  onWidthChange(root, signal, () => refresh().catch(notify));
}
