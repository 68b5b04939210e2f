// A node's settings, and starting a new run with some of them changed.
import { call, draw, field, h, number, select } from "../common.js";
import { address, problem } from "./widgets.js";

// A nightly run may be planned for as long as its time lasts.
const MAX_OFFERED = 10_000;

// What is typed goes into `branch`, which outlives the form, so that one new run can take edits to several nodes.
export function changeForm({ run, generation, settings }, node, branch, signal) {
  const summary = h("div"), outcome = h("div"), { changes } = branch;
  const keep = ({ target }) => (branch[target.name] = target.value);

  function summarise() {
    const edits = [...changes].map(([name, value]) => h("li", {}, h("code", {}, `${name} = ${value}`)));
    draw(summary, edits.length ? h("ul", {}, edits) : h("p.aside", {}, "Nothing is changed yet. Edits to several nodes add up."));
  }

  function control(name) {
    const { value, help, choices } = settings[name], now = changes.get(name) ?? value;
    const edit = ({ target }) => {
      if (target.value.trim() === value) changes.delete(name);
      else changes.set(name, target.value.trim());
      summarise();
    };
    const input = choices.length
      ? select(name, choices.map((choice) => [choice, choice]), now, edit)
      : h("input", { name, value: now, oninput: edit, spellcheck: "false", autocapitalize: "off" });
    return h("label.field", {}, h("span", {}, name), input, h("small", {}, help));
  }

  async function start(event) {
    event.preventDefault();
    const form = new FormData(event.target), submit = event.submitter;
    const body = {
      generation: form.get("from") === "scratch" ? 0 : generation,
      shown: generation,
      settings: { ...Object.fromEntries(changes), generations: form.get("length") },
      name: form.get("called"),
    };
    Object.assign(submit, { disabled: true, textContent: "Starting…" });
    try {
      const started = await call(`runs/${run.run}/branches`, { body, signal });
      location.hash = address("overview", run.run, started.run);
    } catch (error) {
      outcome.replaceChildren(problem(error));
      Object.assign(submit, { disabled: false, textContent: "Start a new run" });
    }
  }

  // From the last generation, the original's length would leave a change no time to show.
  const planned = Math.min(run.planned, MAX_OFFERED + run.length);
  const length = generation >= planned - 1 && generation > 0 ? generation + Math.min(planned, 50) : planned;
  const starts = [...(generation ? [["here", `Generation ${number(generation)}`]] : []), ["scratch", "Scratch"]];
  const own = Object.entries(node.own).map(([name, value]) => h("li", {}, h("code", {}, `${name} = ${value}`)));
  summarise();
  return h("form.panel", { onsubmit: start },
    h("h2", {}, "Settings"),
    node.is_own && h("p.aside", {}, "A node of your own may read any of the recipe's settings."),
    own.length > 0 && [h("p.aside", {}, "It has these of its own. To change them, edit the workflow."), h("ul", {}, own)],
    node.settings.length ? h("div.settings", {}, node.settings.map(control)) : !own.length && h("p.aside", {}, "This node has none."),
    h("h2", {}, "Try a change"),
    summary,
    h("div.keys", {},
      field("From", select("from", starts, branch.from, keep)),
      field("Generations in all", h("input", { name: "length", value: branch.length ?? length, oninput: keep, inputmode: "numeric" }))),
    field("Its name", h("input", { name: "called", value: branch.called, oninput: keep, placeholder: "Optional", maxlength: 64 })),
    outcome,
    h("button.primary", {}, "Start a new run"));
}
