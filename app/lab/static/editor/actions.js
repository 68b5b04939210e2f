// What the user can do to the workflow, whether by the mouse, the keys or the node's form.
import * as edits from "./edits.js";
import { COLUMN, ROW } from "./layout.js";
import { connections, endNamed, inputsOf, misfit, outputsOf, refusal, typeOf } from "./wires.js";

// `page` has the draft, the current `scene()`, and the page's own `select`, `say` and `fit`.
export function actionsOf(page) {
  const { draft, scene, select, say } = page;
  const typeNamed = (name) => scene().types.find((type) => type.name === name);
  const connectionWith = (id) => connections(scene().graph).find((each) => each.id === id);

  // The chosen node's name, unless it is one of the three that every workflow has.
  function editableNode() {
    const { graph, types, selected } = scene();
    return selected in graph.nodes && typeOf(types, graph.nodes[selected]).group ? selected : null;
  }

  // Why a node of this type cannot go on that wire. Its table has to fit the wire's other end too.
  function whyNotOnWire(type, { wire, target, place }) {
    const { graph, types, checked } = scene();
    if (!type.inputs.length) return `${type.name} takes no input.`;
    const next = typeOf(types, graph.nodes[target]);
    const shape = checked.shapes[wire];
    const port = inputsOf(graph.nodes[target], next)[place];
    const given = type.gives && { kind: type.kind, columns: type.gives };
    return (
      misfit(shape, type.inputs[0], type.name) ??
      misfit(given, { kind: port.kind ?? shape?.kind, needs: port.needs }, next.name)
    );
  }

  function putOnWireIfItFits(graph, name, id) {
    const connection = connectionWith(id);
    if (!connection) return;
    const reason = whyNotOnWire(typeOf(scene().types, graph.nodes[name]), connection);
    if (reason) say(reason);
    else edits.putOnWire(graph, scene().types, name, connection);
  }

  // Adds a node by `change`, which returns its name, and chooses it.
  function addNode(change) {
    const { graph, maxNodes } = scene();
    if (Object.keys(graph.nodes).length >= maxNodes) return say(`The limit is ${maxNodes} nodes.`);
    select(draft.edit(change));
  }

  // After the chosen node, from the first of its outputs that fits, and is free if any is.
  function wireFromChosen(graph, name, type) {
    const { types, checked, selected } = scene();
    const source = graph.nodes[selected];
    if (!source || source.type === "Children" || !type.inputs.length) return;
    const outputs = outputsOf(selected, typeOf(types, source));
    const isFree = (wire) => !connections(graph).some((each) => each.wire === wire);
    const wire = outputs.find(isFree) ?? outputs[0];
    const reason = refusal({ graph, types, checked }, wire, name, 0);
    if (reason) say(reason);
    else edits.connect(graph, types, wire, name, 0);
  }

  return {
    select,
    say,
    deselect: (id) => scene().selected === id && select(null),
    refusal: (wire, target, place) => refusal(scene(), wire, target, place),

    isUnwired(name) {
      const { graph } = scene();
      const isFed = Boolean(graph.nodes[name].inputs[0]);
      return !isFed && !connections(graph).some(({ wire }) => wire.split(".")[0] === name);
    },

    add(type) {
      const { graph: now, selected } = scene();
      const before = now.nodes[selected] ?? now.nodes[endNamed(now, "Parents")];
      const [x, y] = before.position;
      const position = [x + COLUMN, before.type === "Parents" ? y + ROW : y];
      addNode((graph) => {
        const name = edits.add(graph, type, position);
        putOnWireIfItFits(graph, name, selected);
        wireFromChosen(graph, name, type);
        return name;
      });
      page.fit();
    },

    drop(typeName, position, wireId) {
      addNode((graph) => {
        const name = edits.add(graph, typeNamed(typeName), position);
        putOnWireIfItFits(graph, name, wireId);
        return name;
      });
      if (wireId) page.fit();
    },

    move(name, position, wireId) {
      draft.edit((graph) => {
        graph.nodes[name].position = position;
        putOnWireIfItFits(graph, name, wireId);
      });
    },

    connect: (wire, target, place) =>
      draft.edit((graph) => edits.connect(graph, scene().types, wire, target, place)),

    swap: (name, typeName) =>
      draft.edit((graph) => edits.swap(graph, scene().types, name, typeNamed(typeName))),

    setSetting: (name, setting, value) =>
      draft.edit((graph) => edits.setSetting(graph, name, setting, value), `${name}.${setting}`),

    bypass() {
      const name = editableNode();
      if (!name) return;
      draft.edit((graph) => {
        graph.nodes[name].bypassed = !graph.nodes[name].bypassed;
      });
    },

    duplicate() {
      const name = editableNode();
      if (!name) return;
      addNode((graph) => edits.duplicate(graph, name));
      page.fit();
    },

    // The chosen node or wire.
    remove() {
      const { types, selected } = scene();
      const [name, connection] = [editableNode(), connectionWith(selected)];
      if (!name && !connection) return;
      select(null);
      draft.edit((graph) =>
        name
          ? edits.remove(graph, types, name)
          : edits.connect(graph, types, "", connection.target, connection.place),
      );
    },
  };
}
