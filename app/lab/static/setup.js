// The problem, rules and settings that the editor tries a workflow on, and that a new run begins with.
import { draw, field, h, remember, remembered, select } from "../common.js";

const FIRST = { problem: "farkle-turn", rules: "", seats: "", rule: "", settings: "" };

export const rememberSetup = (setup) => remember("setup", setup);

export function rememberedSetup({ problems }) {
  const setup = remembered("setup", FIRST);
  return Object.hasOwn(problems, setup.problem) ? setup : { ...FIRST };
}

export const textInput = (name, value, oninput, more = {}) =>
  h("input", {
    name,
    value,
    oninput,
    "data-key": name,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    ...more,
  });

// Inputs that keep `setup` up to date, and call `changed` after each edit.
export function setupFields({ problems, games }, setup, changed) {
  const root = h("div.contents");

  function edit({ target }) {
    setup[target.name] = target.value;
    if (target.name === "problem") {
      Object.assign(setup, { rules: "", seats: "", rule: "" });
      show();
    }
    rememberSetup(setup);
    changed(target.name);
  }

  function show() {
    const names = Object.keys(problems).map((name) => [name, name]);
    const presets = problems[setup.problem].map((name) => [name === "standard" ? "" : name, name]);
    draw(
      root,
      field("Problem", select("problem", names, setup.problem, edit)),
      presets.length > 0 && field("Rules", select("rules", presets, setup.rules, edit)),
      games.includes(setup.problem) &&
        field("Seats", textInput("seats", setup.seats ?? "", edit, { inputmode: "numeric" })),
      field(
        "House rules",
        textInput("rule", setup.rule, edit, { placeholder: "Such as target=5000" }),
      ),
      field(
        "Recipe's settings",
        textInput("settings", setup.settings, edit, { placeholder: "Such as population=200" }),
      ),
    );
  }

  show();
  return root;
}
