// What can be read off a workflow's wires, and why a wire would not fit.
// A wire is named after the output that it comes from: `node`, or `node.output`.

export const sourceOf = (wire) => wire.split(".")[0];

export const endNamed = (graph, type) =>
  Object.keys(graph.nodes).find((name) => graph.nodes[name].type === type);

// The palette's entry for a node. One that the lab was not given keeps the wires that it has.
export function typeOf(types, node) {
  const unknown = { label: "table", kind: null, needs: [] };
  return (
    types.find(({ name }) => name === node.type) ?? {
      name: node.type,
      group: "Yours",
      inputs: node.inputs.map(() => unknown),
      outputs: [],
      suits: [],
      settings: [],
    }
  );
}

export const outputsOf = (name, type) =>
  type.outputs.length ? type.outputs.map((output) => `${name}.${output}`) : [name];

// Each input port, with its wire. A node that takes any number always has one to spare, and a wire
// too many, which a file can have, gets a port so that it can be taken off.
export function inputsOf(node, type) {
  const surplus = { label: "one too many", kind: null, needs: [] };
  const count = node.inputs.length + (type.takes_any_number ? 1 : 0);
  return Array.from({ length: Math.max(count, type.inputs.length) }, (_, place) => ({
    ...(type.inputs[place] ?? (type.takes_any_number ? type.inputs.at(-1) : surplus)),
    wire: node.inputs[place] ?? "",
  }));
}

// Whether this input is only where a node finds the genomes of the parents that its rows name.
export const looksUpParents = (type, place) => place > 0 && type.inputs[place]?.label === "parents";

// Each connection, as its wire, the node that it enters, and the place of that input.
export const connections = (graph) =>
  Object.entries(graph.nodes).flatMap(([target, node]) =>
    node.inputs
      .map((wire, place) => ({ id: `${target}:${place}`, wire, target, place }))
      .filter(({ wire }) => Object.hasOwn(graph.nodes, sourceOf(wire))),
  );

// The node itself, and all that its tables come from.
export function upstream(graph, name, found = new Set()) {
  if (found.has(name) || !Object.hasOwn(graph.nodes, name)) return found;
  found.add(name);
  for (const wire of graph.nodes[name].inputs) upstream(graph, sourceOf(wire), found);
  return found;
}

// Why a table of this shape does not fit the port. A table of no known shape may fit any.
export function misfit(shape, port, typeName) {
  if (!shape) return null;
  if (port.kind && shape.kind && port.kind !== shape.kind) {
    return `${typeName} takes ${port.kind} there, and this wire has ${shape.kind}.`;
  }
  const lacking = port.needs.find((column) => !shape.columns.includes(column));
  return lacking ? `${typeName} needs the column ${lacking}, which this wire does not have.` : null;
}

// Why this wire cannot go into that input, or null. `checked` is the server's last word on the graph.
export function refusal({ graph, types, checked }, wire, target, place) {
  const node = graph.nodes[target];
  const type = typeOf(types, node);
  const ports = inputsOf(node, type);
  const shape = checked.shapes[wire];
  if (upstream(graph, sourceOf(wire)).has(target)) return "That wire would make a cycle.";
  const reason = misfit(shape, ports[place], type.name);
  if (reason) return reason;
  if (checked.nodes[sourceOf(wire)]?.selects && type.kind && type.kind !== "players") {
    return "Only Parents go on to the next generation. Wire this from there, not from Players.";
  }
  const kinds = ports.map((port, other) => other !== place && checked.shapes[port.wire]?.kind);
  const clash = kinds.find((kind) => kind && shape?.kind && kind !== shape.kind);
  return type.takes_any_number && clash
    ? `${type.name} cannot join ${clash} and ${shape.kind}.`
    : null;
}
