// The board on which nodes are moved and wired. React Flow draws it, and nothing else uses React.
import { h } from "../../common.js";
import { lookOf } from "../node_icon.js";
import {
  Background,
  Controls,
  createRoot,
  createElement as element,
  Handle,
  ReactFlow,
  useConnection,
  useEffect,
  useState,
  useUpdateNodeInternals,
} from "../vendor/xyflow.js";
import { NODE } from "./layout.js";
import { DRAGGED_TYPE } from "./palette.js";
import { sourceOf } from "./wires.js";

const FIT = { padding: 0.04, maxZoom: 1 };
// These run along the top row, and then down, to keep clear of the nodes between.
const LOOKUP_WIRE = { type: "smoothstep", pathOptions: { stepPosition: 1, offset: 12 } };
const FIT_MILLISECONDS = 50;
// How near to a wire a node has to be dropped, and how finely the wire is measured, in pixels.
const NEAR = 28;
const WIRE_STEP = 8;
const ICON_MIDDLE = 40;
const PORT_GAP = 16;

// A handle's id is an input's place, or an output's wire.
function refusalOf(actions, one, other) {
  if (!one || !other || one.type === other.type) return null;
  const [output, input] = one.type === "source" ? [one, other] : [other, one];
  return actions.refusal(output.id, input.nodeId, Number(input.id));
}

function Port({ port, place, count, type, nodeId, actions }) {
  const from = useConnection((connection) => connection.fromHandle);
  const isRefused = refusalOf(actions, from, { type, nodeId, id: port.id });
  return element(Handle, {
    type,
    id: port.id,
    position: type === "source" ? "right" : "left",
    className: `${port.kind ?? "any"} ${isRefused ? "refused" : ""}`,
    style: { top: `calc(50% + ${(place - (count - 1) / 2) * PORT_GAP}px)` },
    title: port.label,
  });
}

function Box({ id, data: { box, actions } }) {
  const measureAgain = useUpdateNodeInternals();
  const portIds = [...box.inputs, ...box.outputs].map((port) => port.id).join();
  useEffect(() => void measureAgain(id), [id, portIds, measureAgain]);
  const ports = (type, all) =>
    all.map((port, place) =>
      element(Port, { key: port.id, port, place, count: all.length, type, nodeId: id, actions }),
    );
  const { colour, sign } = lookOf(box.title, box.isOwn);
  return element(
    "div",
    { className: `box ${box.state}`, title: box.error },
    element("span", { className: "count" }, box.status),
    element(
      "span",
      { className: `icon ${colour}` },
      sign,
      ports("target", box.inputs),
      ports("source", box.outputs),
    ),
    element("span", { className: "name" }, box.title),
    element("small", null, box.note),
  );
}

const NODE_TYPES = { box: Box };

// The connection whose wire passes nearest to this point of the board, if any is near.
function connectionNear(root, { x, y }) {
  let [nearest, least] = [null, NEAR];
  for (const path of root.querySelectorAll(":not(.lookup) > .react-flow__edge-path")) {
    for (let along = 0; along < path.getTotalLength(); along += WIRE_STEP) {
      const point = path.getPointAtLength(along);
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < least) [nearest, least] = [path.closest("[data-id]").dataset.id, distance];
    }
  }
  return nearest;
}

const middleOf = ({ x, y }) => ({ x: x + NODE.width / 2, y: y + ICON_MIDDLE });

function Board({ view, actions, root, onInit }) {
  const [nodes, setNodes] = useState([]);
  const [flow, setFlow] = useState(null);
  const [hovered, setHovered] = useState(null);
  useEffect(() => {
    const asNode = (box, before) => ({
      ...before, // React Flow's measurements, and the position of a node that is being dragged
      ...NODE,
      id: box.name,
      type: "box",
      position: before?.dragging ? before.position : { x: box.position[0], y: box.position[1] },
      selected: box.name === view.selected,
      ariaLabel: `${box.title} (${box.name}): ${box.error ?? box.status}`,
      data: { box, actions },
    });
    setNodes((old) =>
      view.boxes.map((box) =>
        asNode(
          box,
          old.find(({ id }) => id === box.name),
        ),
      ),
    );
  }, [view, actions]);

  const edges = view.connections.map(({ id, wire, target, place, kind, isLookup }) => ({
    id,
    source: sourceOf(wire),
    sourceHandle: wire,
    target,
    targetHandle: String(place),
    selected: id === view.selected,
    ...(isLookup && LOOKUP_WIRE),
    className: `${kind ?? "any"} ${isLookup ? "lookup" : ""} ${id === hovered ? "hovered" : ""}`,
    ariaLabel: `Wire from ${wire} to ${target}`,
  }));

  function followSelection(changes) {
    const picked = [...changes].find((change) => change.type === "select" && change.selected);
    const dropped = [...changes].find((change) => change.type === "select" && !change.selected);
    if (picked) actions.select(picked.id);
    else if (dropped) actions.deselect(dropped.id);
  }

  const wireUnder = (name, position) =>
    actions.isUnwired(name) ? connectionNear(root, middleOf(position)) : null;

  function onNodesChange(changes) {
    setNodes((old) => changes.applyTo(old));
    followSelection(changes);
    for (const { id, position, dragging } of [...changes].filter((change) => change.position)) {
      const wire = wireUnder(id, position);
      setHovered(dragging ? wire : null);
      if (!dragging) actions.move(id, [Math.round(position.x), Math.round(position.y)], wire);
    }
  }

  const pointOf = ({ clientX, clientY }) => flow.screenToFlowPosition({ x: clientX, y: clientY });

  function onDragOver(event) {
    if (!event.dataTransfer.types.includes(DRAGGED_TYPE)) return;
    event.preventDefault();
    setHovered(connectionNear(root, pointOf(event)));
  }

  function onDrop(event) {
    event.preventDefault();
    const point = pointOf(event);
    const position = [point.x - NODE.width / 2, point.y - ICON_MIDDLE].map(Math.round);
    setHovered(null);
    actions.drop(event.dataTransfer.getData(DRAGGED_TYPE), position, connectionNear(root, point));
  }

  function isValidConnection({ sourceHandle, target, targetHandle }) {
    const reason = actions.refusal(sourceHandle, target, Number(targetHandle));
    actions.say(reason);
    return !reason;
  }

  return element(
    ReactFlow,
    {
      nodes,
      edges,
      nodeTypes: NODE_TYPES,
      onNodesChange,
      onEdgesChange: followSelection,
      onConnect: (wire) =>
        actions.connect(wire.sourceHandle, wire.target, Number(wire.targetHandle)),
      isValidConnection,
      onDragOver,
      onDragLeave: () => setHovered(null),
      onDrop,
      onInit: (instance) => {
        setFlow(instance);
        onInit(instance);
      },
      minZoom: 0.25,
      // The page has its own keys, and edits one node at a time.
      deleteKeyCode: null,
      selectionKeyCode: null,
      multiSelectionKeyCode: null,
      panActivationKeyCode: null,
      // The wheel scrolls the page. With Ctrl it zooms, as a pinch does.
      zoomOnScroll: false,
      preventScrolling: false,
      forceColorMode: "light",
    },
    element(Background),
    element(Controls, { showInteractive: false, fitViewOptions: FIT, orientation: "horizontal" }),
  );
}

export function board(actions, signal) {
  const root = h("div.flow");
  const react = createRoot(root);
  let flow = null;
  // After React has drawn the nodes that were just shown.
  const fit = () => setTimeout(() => flow?.fitView(FIT), FIT_MILLISECONDS);
  const onInit = (instance) => {
    flow = instance;
    fit();
  };
  signal.addEventListener("abort", () => react.unmount());
  return {
    root,
    show: (view) => react.render(element(Board, { view, actions, root, onInit })),
    fit,
  };
}
