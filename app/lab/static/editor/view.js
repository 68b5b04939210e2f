// What the board shows of each node and wire, from the workflow and the server's last word on it.
import { number } from "../../common.js";
import { connections, inputsOf, looksUpParents, outputsOf, typeOf } from "./wires.js";

function statusOf(node, report, rows) {
  if (report?.error) return ["failed", "Error"];
  if (node.bypassed) return ["bypassed", "Bypassed"];
  if (rows.includes(undefined)) return ["waiting", "…"];
  return [report?.is_loose ? "loose" : "ready", rows.map(number).join(" | ")];
}

function boxOf(name, node, { types, checked }) {
  const type = typeOf(types, node);
  const outputs = outputsOf(name, type);
  const report = checked.nodes[name];
  const [state, status] = statusOf(
    node,
    report,
    outputs.map((wire) => checked.rows[wire]),
  );
  const asOutput = (wire, place) => {
    const kind = checked.shapes[wire]?.kind ?? type.kind;
    return { id: wire, kind, label: type.outputs[place] ?? kind ?? "table" };
  };
  return {
    name,
    title: type.name,
    isOwn: type.group === "Yours",
    position: node.position,
    state,
    status,
    error: report?.error,
    note: Object.entries(node.settings)
      .map((pair) => pair.join(" "))
      .join(", "),
    inputs: inputsOf(node, type).map((port, place) => ({ ...port, id: String(place) })),
    outputs: type.name === "Children" ? [] : outputs.map(asOutput),
  };
}

export function viewOf(scene) {
  const { graph, types, checked, selected } = scene;
  return {
    selected,
    boxes: Object.entries(graph.nodes).map(([name, node]) => boxOf(name, node, scene)),
    connections: connections(graph).map((each) => ({
      ...each,
      kind: checked.shapes[each.wire]?.kind,
      isLookup: looksUpParents(typeOf(types, graph.nodes[each.target]), each.place),
    })),
  };
}

// A sentence on each node that keeps the workflow from running, by that node's name.
export function obstacles({ graph, checked }) {
  const reports = Object.entries(checked.nodes).filter(([name]) => name in graph.nodes);
  const errors = reports.filter(([, { error }]) => error).map(([name, { error }]) => [name, error]);
  const loose = reports.filter(([, report]) => report.is_loose);
  return errors.length
    ? errors
    : loose.map(([name]) => [name, "It leads nowhere. Wire it on, or delete it."]);
}
