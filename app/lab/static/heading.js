// The top of each of a run's pages.
import { h, number } from "../common.js";
import { address, when } from "./widgets.js";

const TABS = { overview: "Progress", canvas: "Workflow", player: "Ancestry", drift: "Drift" };

export const status = (word) => h(`span.state.${word.replaceAll(" ", "-")}`, {}, word);

export function heading(run, page) {
  const isEvolution = run.kind === "evolution";
  const planned = run.status === "running" && run.planned ? ` of ${number(run.planned)}` : "";
  const facts = [
    isEvolution ? run.problem : `${run.problem} ${run.kind}`, run.rules && `${run.rules} rules`, run.recipe && `recipe ${run.recipe}`,
    run.workflow && `workflow ${run.workflow}`, `seed ${run.seed}`, isEvolution && `${number(run.length)}${planned} generations`, when(run.started),
  ];
  const tabs = Object.entries(TABS).map(([name, label]) =>
    h("a", { href: address(name, run.run), "aria-current": name === page ? "page" : null }, label));
  return h("div.heading", {},
    h("div", {}, h("h1", {}, run.run, " ", status(run.status)), h("p.aside", {}, facts.filter(Boolean).join(" · "))),
    isEvolution && run.length > 0 && h("nav.tabs", { "aria-label": "This run" }, tabs));
}
