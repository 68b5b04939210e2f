// How a run's genes, and its founders' shares, moved over the generations.
import { call, draw, field, h, notify } from "../common.js";
import { chart, chartWidth, onWidthChange } from "./charts.js";
import { heading } from "./heading.js";
import { address, latest, note, panel, withQuery } from "./widgets.js";

const NO_FOUNDERS = "These players have no parents, and so no founders: each generation is drawn afresh from what the search has learnt.";

export async function drift(root, signal, run, since = 0, gene) {
  const [top, ofGene, ofFounders, ofAll] = [h("div"), h("div"), h("div"), h("div")];
  const asking = (name, properties) => h("input", {
    name, ...properties,
    onchange: ({ target }) => target.value && target.reportValidity() && load({ [name]: target.value }).catch(notify),
  });
  const geneInput = asking("gene", { list: "genes" }), sinceInput = asking("since", { type: "number", min: 0, value: since });

  // It is drawn once, so that an answer cannot replace a field in which the next question is being typed.
  const layout = ({ labels, founders }) => [top,
    h("div.charts", {},
      panel(null, field("Any gene", geneInput), h("datalist", { id: "genes" }, labels.map((label) => h("option", { value: label }))), ofGene),
      founders ? panel(null, field("Count as founders the parents of generation", sinceInput), ofFounders) : panel(null, note(NO_FOUNDERS)),
      panel(null, ofAll))];

  const load = latest(signal, async (current, wanted = {}) => {
    const options = { since, gene, ...wanted, width: chartWidth(root) };
    const page = await call(withQuery(`runs/${encodeURIComponent(run)}/drift`, options), { signal: current });
    [since, gene] = [options.since, page.label];
    history.replaceState(null, "", address("drift", run, since, gene));
    const charts = await Promise.all([page.gene, page.founders, page.genes].map((each) => each && chart(each, signal)));
    current.throwIfAborted();
    notify(null);
    if (!top.parentNode) draw(root, layout(page));
    if (geneInput.value === wanted.gene) geneInput.value = ""; // its list shows only what matches its text
    [geneInput.placeholder, sinceInput.max] = [page.label, page.run.length - 1];
    draw(top, heading(page.run, "drift"));
    [ofGene, ofFounders, ofAll].forEach((holder, place) => draw(holder, charts[place]));
  });

  await load();
  onWidthChange(root, signal, () => load().catch(notify));
}
