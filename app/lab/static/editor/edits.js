// The edits of a workflow. Each changes the graph that it is given, which is the draft's own copy.
import { freePosition, placeBetween } from "./layout.js";
import { connections, endNamed, looksUpParents, outputsOf, sourceOf, typeOf } from "./wires.js";

const MAX_STEM = 56;

function freshName(graph, typeName) {
  const words = typeName.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const stem = words
    .join("_")
    .replace(/^(?![a-z])/, "node")
    .slice(0, MAX_STEM);
  let name = stem;
  for (let number = 2; name in graph.nodes; number++) name = `${stem}_${number}`;
  return name;
}

// Returns its name. An input for the parents' genomes is wired at once, as it has only one source.
export function add(graph, type, position) {
  const name = freshName(graph, type.name);
  const inputs = type.inputs.map((_, place) =>
    looksUpParents(type, place) ? endNamed(graph, "Parents") : "",
  );
  graph.nodes[name] = {
    type: type.name,
    inputs: type.takes_any_number ? [] : inputs,
    settings: {},
    position: freePosition(graph, position),
    bypassed: false,
  };
  return name;
}

// An empty wire leaves the input open.
export function connect(graph, types, wire, target, place) {
  const node = graph.nodes[target];
  node.inputs[place] = wire;
  node.inputs = Array.from(node.inputs, (each) => each ?? "");
  const type = typeOf(types, node);
  const ports = type.takes_any_number ? 0 : type.inputs.length;
  node.inputs = node.inputs.filter((each, index) => each || index < ports);
}

export function putOnWire(graph, types, name, { wire, target, place }) {
  connect(graph, types, wire, name, 0);
  connect(graph, types, outputsOf(name, typeOf(types, graph.nodes[name]))[0], target, place);
  placeBetween(graph, name, sourceOf(wire), target);
}

// Gives each input that this node fed the wire that `replacement` returns for its own.
function rewireFrom(graph, types, name, replacement) {
  // Last first, as an open input of Concatenate closes up.
  for (const { wire, target, place } of connections(graph).reverse()) {
    if (sourceOf(wire) === name) connect(graph, types, replacement(wire), target, place);
  }
}

// If it only passed one kind of table on, the wire through it stays.
export function remove(graph, types, name) {
  const node = graph.nodes[name];
  const type = typeOf(types, node);
  const passesOn = !type.outputs.length && (!type.gives || type.kind === type.inputs[0]?.kind);
  const through = passesOn && node.inputs.length === 1 ? node.inputs[0] : "";
  rewireFrom(graph, types, name, () => through);
  delete graph.nodes[name];
}

// Returns the copy's name. It has the same inputs and settings.
export function duplicate(graph, name) {
  const copy = structuredClone(graph.nodes[name]);
  const copyName = freshName(graph, copy.type);
  graph.nodes[copyName] = { ...copy, position: freePosition(graph, copy.position) };
  return copyName;
}

// Makes it a node of another type, with those of its wires and settings that still apply.
export function swap(graph, types, name, type) {
  const node = graph.nodes[name];
  const [before, after] = [typeOf(types, node), type].map((each) => outputsOf(name, each));
  const kept = type.settings.filter((each) => each.is_recipes && each.name in node.settings);
  const wired = type.inputs.map(
    (_, place) =>
      node.inputs[place] || (looksUpParents(type, place) ? endNamed(graph, "Parents") : ""),
  );
  Object.assign(node, {
    type: type.name,
    inputs: type.takes_any_number ? wired.filter(Boolean) : wired,
    settings: Object.fromEntries(kept.map((each) => [each.name, node.settings[each.name]])),
    bypassed: false,
  });
  rewireFrom(graph, types, name, (wire) => after[before.indexOf(wire)] ?? "");
}

// An empty value goes back to the recipe's, or to the node's default.
export function setSetting(graph, name, setting, value) {
  if (value.trim()) graph.nodes[name].settings[setting] = value;
  else delete graph.nodes[name].settings[setting];
}
