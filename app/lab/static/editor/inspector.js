// The chosen node's form: its settings, its inputs, and what can be done with it.
import { button, draw, field, h, select } from "../../common.js";
import { textInput } from "../setup.js";
import { problem } from "../widgets.js";
import { facts, suits } from "./palette.js";
import { inputsOf, outputsOf, refusal, typeOf } from "./wires.js";

// Those that it reads, and any other that it has a value for, so that the value can be cleared.
function settingsOf(node, type, { nodes, recipe }, name) {
  const inUse = nodes[name]?.settings ?? type.settings.map((each) => each.name);
  const declared = type.settings.filter((each) => inUse.includes(each.name));
  const strays = Object.keys(node.settings).filter(
    (key) => !declared.some((each) => each.name === key),
  );
  return [
    ...declared.map((each) => ({
      ...each,
      usual: each.is_recipes ? (recipe?.[each.name] ?? "…") : each.value,
    })),
    ...strays.map((key) => ({
      name: key,
      choices: [],
      help: "This node does not use it. Clear it.",
    })),
  ];
}

// For each input: its label, its wire, and every wire that would fit it.
function inputChoices(scene, name, type) {
  const { graph, types } = scene;
  const wires = Object.entries(graph.nodes)
    .filter(([, node]) => node.type !== "Children")
    .flatMap(([source, node]) => outputsOf(source, typeOf(types, node)));
  return inputsOf(graph.nodes[name], type).map(({ label, wire }, place) => ({
    label: type.takes_any_number ? `Input ${place + 1}` : `Input: ${label}`,
    wire,
    fitting: [...new Set([...wires.filter((each) => !refusal(scene, each, name, place)), wire])],
  }));
}

export function inspector(actions) {
  const form = h("div");
  const fault = h("div");
  let drawn = null;

  function settingField(name, node, setting) {
    const value = String(node.settings[setting.name] ?? "");
    const usual =
      setting.usual && `${setting.is_recipes ? "The recipe's" : "Default"}: ${setting.usual}`;
    const edit = ({ target }) => actions.setSetting(name, setting.name, target.value);
    const options = [["", usual], ...setting.choices.map((choice) => [choice, choice])];
    const help = h("small", {}, setting.help, " ", h("i", {}, usual));
    const input = setting.choices.length
      ? select(setting.name, options, value, edit)
      : textInput(setting.name, value, edit, { placeholder: setting.usual });
    return h("label.field", {}, h("span", {}, setting.name), input, help);
  }

  function inputField(name, { label, wire, fitting }, place) {
    const options = [["", "Not wired"], ...fitting.filter(Boolean).map((each) => [each, each])];
    const rewire = ({ target }) => actions.connect(target.value, name, place);
    return field(label, select(`input ${place}`, options, wire, rewire));
  }

  function changes(name, node, type, { types, checked }) {
    const others = types.filter(
      (each) => each === type || (each.group && suits(each, checked.genes)),
    );
    const options = [...new Set([node.type, ...others.map((each) => each.name)])];
    const swap = ({ target }) => actions.swap(name, target.value);
    return [
      field(
        "Swap it for",
        select(
          "type",
          options.map((each) => [each, each]),
          node.type,
          swap,
        ),
      ),
      h(
        "div.toolbar",
        {},
        !type.outputs.length &&
          button("bypass", "Bypass", actions.bypass, { "aria-pressed": node.bypassed }),
        button("duplicate", "Duplicate", actions.duplicate),
        button("delete", "Delete", actions.remove),
      ),
    ];
  }

  // While a setting is being typed, the form stays as it is unless something else in it has changed.
  function show(scene, isTyping) {
    const { graph, types, checked, selected: name } = scene;
    const node = graph.nodes[name];
    const type = typeOf(types, node);
    const settings = settingsOf(node, type, checked, name);
    const inputs = inputChoices(scene, name, type);
    const error = checked.nodes[name]?.error;
    const contents = JSON.stringify([
      name,
      node.type,
      node.bypassed,
      settings,
      inputs,
      checked.genes,
    ]);
    const values = JSON.stringify(node.settings);
    const isStale = contents !== drawn?.contents || (!isTyping && values !== drawn.values);
    drawn = { contents, values };
    draw(
      fault,
      h("h2", {}, `${node.type} `, h("small", {}, name)),
      error && problem(new Error(error)),
    );
    if (!isStale) return;
    draw(
      form,
      settings.map((setting) => settingField(name, node, setting)),
      h(
        "div.pairs",
        {},
        inputs.map((input, place) => inputField(name, input, place)),
      ),
      type.group && changes(name, node, type, scene),
      h("p.aside", {}, facts(type).join(" ")),
    );
  }

  return {
    root: h("section.panel.inspector", { "aria-label": "The chosen node" }, fault, form),
    show,
  };
}
