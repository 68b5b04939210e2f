// Where nodes stand on the board.
import { endNamed, sourceOf, upstream } from "./wires.js";

export const NODE = { width: 96, height: 112 };
export const COLUMN = NODE.width + 8;
export const ROW = NODE.height + 8;

// Gives every node a position. Selection has the top rows, and each branch of the breeding one
// below, in the order of the inputs that they lead to, so that few wires cross.
export function arrange(graph) {
  const places = new Map();
  let lastRow = -1;

  function place(name, row) {
    const spot = { column: 0, row };
    places.set(name, spot);
    const sources = graph.nodes[name].inputs.map(sourceOf).filter((each) => each in graph.nodes);
    let isFirst = true;
    for (const source of sources) {
      if (!places.has(source)) place(source, isFirst ? row : ++lastRow);
      isFirst = false;
      spot.column = Math.max(spot.column, places.get(source).column + 1);
    }
  }

  const longestFirst = Object.keys(graph.nodes).sort(
    (a, b) => upstream(graph, b).size - upstream(graph, a).size,
  );
  for (const name of [endNamed(graph, "Parents"), endNamed(graph, "Children"), ...longestFirst]) {
    if (!places.has(name)) place(name, ++lastRow);
  }
  for (const [name, { column, row }] of places) {
    graph.nodes[name].position = [column * COLUMN, row * ROW];
  }
}

// This position, or the first below it that no node covers.
export function freePosition(graph, [x, y]) {
  const covers = ({ position }) =>
    position && Math.abs(position[0] - x) < NODE.width && Math.abs(position[1] - y) < NODE.height;
  return Object.values(graph.nodes).some(covers) ? freePosition(graph, [x, y + ROW]) : [x, y];
}

// Puts a node between two others, and moves those on its right if it needs the room.
export function placeBetween(graph, name, source, target) {
  const [from, to] = [graph.nodes[source].position, graph.nodes[target].position];
  const [node, firstMoved, shift] = [graph.nodes[name], to[0], from[0] + 2 * COLUMN - to[0]];
  node.position = null;
  for (const { position } of shift > 0 && to[0] > from[0] ? Object.values(graph.nodes) : []) {
    if (position && position[0] >= firstMoved) position[0] += shift;
  }
  node.position = freePosition(
    graph,
    [0, 1].map((axis) => Math.round((from[axis] + to[axis]) / 2)),
  );
}
