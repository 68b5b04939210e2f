// The forms of New run and of Compare. Each shows the command that it stands for.
import { call, draw, field, h, notify, number, select } from "../common.js";
import { rememberedSetup, setupFields, textInput } from "./setup.js";
import { address, commandLine, count, latest, note, problem } from "./widgets.js";

const TYPING_MILLISECONDS = 250;
const UNITS = [
  ["recipe", "The recipe's own"],
  ["minutes", "Minutes"],
  ["trials", "Trials"],
  ["generations", "Generations"],
];

export const newRun = (root, signal, search = "refined") =>
  launchPage(root, signal, {
    compares: false,
    searches: [search],
    budget_unit: "recipe",
    seeds: "0",
  });

export const compare = (root, signal, ...searches) =>
  launchPage(root, signal, {
    compares: true,
    searches: searches.length ? searches : ["refined", "knime"],
    budget_unit: "trials",
    seeds: "1-5",
  });

function sizesOf({ sizes, runs }) {
  const lines = sizes.map(({ name, recipe, population, generations, trials }) => {
    const title = name === recipe ? name : `${name}, with the recipe ${recipe}`;
    const size = `${count(generations, "generation")} of ${number(population)} players`;
    return h("li", {}, `${title}: ${size}, ${number(trials)} trials.`);
  });
  return [h("ul.aside", {}, lines), runs > 1 && h("p.aside", {}, `${runs} runs in all.`)];
}

function searchFields(form, { recipes, workflows }, changed) {
  const names = [...new Set([...recipes, ...workflows, ...form.searches])];
  if (!form.compares) {
    const choose = ({ target }) => changed({ searches: [target.value] });
    const options = names.map((name) => [name, name]);
    return field("Recipe or workflow", select("search", options, form.searches[0], choose));
  }
  const tick = ({ target }) => {
    const others = form.searches.filter((name) => name !== target.value);
    changed({ searches: target.checked ? [...others, target.value] : others });
  };
  const box = (name) =>
    h("input", {
      type: "checkbox",
      value: name,
      checked: form.searches.includes(name),
      onchange: tick,
    });
  return h(
    "fieldset.ticks",
    {},
    h("legend", {}, "Recipes and workflows"),
    names.map((name) => h("label", {}, box(name), name)),
  );
}

async function launchPage(root, signal, first) {
  const choices = await call("choices", { signal });
  const form = { ...first, setup: rememberedSetup(choices), budget: "", name: "" };
  const verb = form.compares ? "Compare" : "Start the run";
  const outcome = h("div", { "aria-live": "polite" });
  const typed = ({ target }) => changed({ [target.name]: target.value });
  const budget = textInput("budget", "", typed, { inputmode: "decimal", disabled: !form.compares });
  let timer;

  const check = latest(signal, async (current) => {
    const checked = await call("launches/check", { body: form, signal: current });
    draw(
      outcome,
      checked.error
        ? problem(new Error(checked.error))
        : [sizesOf(checked), checked.notes.map(note)],
      checked.command && [h("p.aside", {}, "The same as a command:"), commandLine(checked.command)],
    );
    outcome.ariaBusy = false;
  });

  function changed(values) {
    Object.assign(form, values);
    budget.disabled = form.budget_unit === "recipe";
    outcome.ariaBusy = true;
    clearTimeout(timer);
    timer = setTimeout(() => check().catch(notify), TYPING_MILLISECONDS);
  }

  // Problems differ a thousandfold in what a trial costs, so each starts with a budget of its own.
  async function offerBudget() {
    const offered = form.budget;
    const body = { problem: form.setup.problem };
    const { trials } = await call("usual-trials", { body, signal });
    if (form.budget !== offered) return;
    budget.value = number(trials);
    changed({ budget: budget.value });
  }

  function setupChanged(name) {
    if (form.compares && name === "problem") offerBudget().catch(notify);
    changed();
  }

  async function start(event) {
    event.preventDefault();
    clearTimeout(timer);
    Object.assign(event.submitter, { disabled: true, textContent: "Starting…" });
    try {
      const { run } = await call("launches", { body: form, signal });
      location.hash = address("overview", run);
    } catch (error) {
      if (!signal.aborted) draw(outcome, problem(error));
      Object.assign(event.submitter, { disabled: false, textContent: verb });
    }
  }

  const budgetFields = form.compares
    ? field("Trials for each run", budget)
    : [
        field("Budget", select("budget_unit", UNITS, form.budget_unit, typed)),
        field("How many", budget),
      ];
  const where = choices.prefect
    ? [
        "It runs through ",
        h("a", { href: choices.prefect, target: "_blank" }, "Prefect"),
        ", and goes on if the lab closes.",
      ]
    : "It runs here, and stops if the lab closes. Start ludogen serve to run it through Prefect.";
  draw(
    root,
    h("h1", {}, form.compares ? "Compare" : "New run"),
    form.compares && h("p", {}, "Each search gets the same seeds and the same number of trials."),
    h(
      "form.panel.launch",
      { onsubmit: start },
      searchFields(form, choices, changed),
      h(
        "div.pairs",
        {},
        setupFields(choices, form.setup, setupChanged),
        budgetFields,
        field(form.compares ? "Seeds" : "Seed", textInput("seeds", form.seeds, typed)),
        field("Its name", textInput("name", "", typed, { placeholder: "Optional", maxlength: 64 })),
      ),
      outcome,
      h("p.aside", {}, where),
      h("button.primary", {}, verb),
    ),
  );
  await (form.compares ? offerBudget() : check());
}
