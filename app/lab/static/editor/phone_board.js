// The workflow on a phone: drawn downwards, to read and to choose a node from.
import { button, draw, h } from "../../common.js";
import { graph, PHONE_SHAPE } from "../graph.js";
import { nodeIcon } from "../node_icon.js";
import { sourceOf } from "./wires.js";

export function board(actions) {
  const root = h("div");

  function box({ name, title, isOwn, status, state }, selected) {
    const parts = [h("span.time", {}, status), nodeIcon(title, isOwn), h("span.name", {}, title)];
    const open = () => {
      actions.select(name);
      document.querySelector(".detail").scrollIntoView();
    };
    return button(name, parts, open, { kind: `node.${state}`, "aria-pressed": name === selected });
  }

  function show({ boxes, connections, selected }) {
    const drawn = new Map(boxes.map((each) => [each.name, box(each, selected)]));
    const edges = connections.map(({ wire, target }) => ({ source: sourceOf(wire), target }));
    draw(root, graph(drawn, edges, PHONE_SHAPE));
  }

  return { root, show, fit() {} };
}
