// Boxes joined by edges, laid out by dagre: left to right, or downwards on a phone.
import { h } from "../common.js";
import { dagre } from "./vendor/dagre.js";
import { isPhone } from "./widgets.js";

export const PHONE_SHAPE = { size: { width: 130, height: 58 } };
const MARGIN = 8, PANEL_PADDING = 30, LABEL = { width: 22, height: 14 };

// `boxes` maps ids to elements of one `size`. Sideways, an edge meets a box `inset` from its side, `rise` above its middle.
// Columns stand from `gap` to `maxGap` apart, to fill the `room`.
export function graph(boxes, edges, { size, gap, maxGap, room, inset = 0, rise = 0 }) {
  const down = isPhone(), layout = new dagre.graphlib.Graph({ multigraph: true });
  layout.setGraph({ rankdir: down ? "TB" : "LR", ranksep: down ? 20 : gap, nodesep: 8, edgesep: 10, marginx: MARGIN, marginy: MARGIN });
  for (const id of boxes.keys()) layout.setNode(id, { ...size });
  edges.forEach(({ source, target, label }, n) => layout.setEdge(source, target, label && down ? { ...LABEL, labelpos: "c" } : {}, String(n)));
  dagre.layout(layout);
  if (!down) {
    const columns = new Set(layout.nodes().map((id) => layout.node(id).x)).size;
    const spare = (room - PANEL_PADDING - layout.graph().width) / columns;
    layout.graph().ranksep = Math.min(gap + Math.max(spare, 0), maxGap);
    dagre.layout(layout);
  }

  const lift = ({ x, y }) => ({ x, y: down ? y : y - rise });
  const port = (id, side) => {
    const { x, y } = lift(layout.node(id));
    return down ? { x, y: y + (side * size.height) / 2 } : { x: x + side * (size.width / 2 - inset), y };
  };
  const bend = (from, to) => {
    const x = (from.x + to.x) / 2, y = (from.y + to.y) / 2;
    return `C${down ? [from.x, y, to.x, y] : [x, from.y, x, to.y]},${to.x},${to.y}`;
  };
  const lines = [], labels = [];
  edges.forEach(({ source, target, label }, n) => {
    const between = layout.edge(source, target, String(n)).points.slice(1, -1).map(lift);
    const points = [port(source, 1), ...(between.length > 1 ? between : []), port(target, -1)];
    lines.push(h("path", { d: `M${points[0].x},${points[0].y}${points.slice(1).map((to, from) => bend(points[from], to)).join("")}` }));
    const middle = (points.length - 1) / 2, [a, b] = [points[Math.floor(middle)], points[Math.ceil(middle)]];
    if (label) labels.push(h("text", { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 + (down ? 4 : -4) }, label));
  });
  for (const [id, box] of boxes) {
    const { x, y } = layout.node(id);
    box.style.cssText = `left: ${x - size.width / 2}px; top: ${y - size.height / 2}px; width: ${size.width}px; height: ${size.height}px`;
  }
  const { width, height } = layout.graph();
  return h("div.graph", {},
    h("div", { style: `width: ${width}px; height: ${height}px` }, h("svg", { width, height }, lines, labels), [...boxes.values()]));
}

// Scrolls a graph sideways, but not the page, until this box is in the middle.
export function centre(box) {
  const frame = box.closest(".graph");
  frame.scrollLeft = box.offsetLeft - (frame.clientWidth - box.offsetWidth) / 2;
}
