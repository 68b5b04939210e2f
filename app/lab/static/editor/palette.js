// The nodes that can be added: by a search and Enter, by a click, or by dragging.
import { button, draw, h } from "../../common.js";
import { nodeIcon } from "../node_icon.js";
import { textInput } from "../setup.js";

export const DRAGGED_TYPE = "application/x-ludogen-node";

// `genes` are the classes of the problem's genes, which are unknown until it has loaded.
export const suits = (type, genes) =>
  !genes || !type.suits.length || type.suits.some((kind) => genes.includes(kind));

export function facts(type) {
  const needs = type.inputs.map(({ label, needs }) =>
    needs.length ? `${label} (${needs.join(", ")})` : label,
  );
  const added = type.adds?.length ? `, with ${type.adds.join(", ")}` : "";
  return [
    `Suits ${type.suits.join(" and ") || "any genes"}.`,
    needs.length && `Takes ${needs.join(" and ")}.`,
    type.gives && `Gives ${type.kind ?? "a table"} (${type.gives.join(", ")}).`,
    type.adds && `Gives the same columns${added}.`,
  ].filter(Boolean);
}

// Those whose names have all the words come first, and the shortest name leads.
function found(types, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text) => words.every((word) => text.toLowerCase().includes(word));
  const named = types.filter(({ name }) => has(name)).sort((a, b) => a.name.length - b.name.length);
  return [...new Set([...named, ...types.filter(({ name, about }) => has(`${name} ${about}`))])];
}

export function palette(allTypes, add) {
  const types = allTypes.filter(({ group }) => group);
  const list = h("div.types");
  const search = textInput("search", "", drawList, {
    type: "search",
    placeholder: "Find a node ( / )",
    "aria-label": "Find a node",
    onkeydown: ({ key }) => key === "Enter" && list.querySelector("button:enabled")?.click(),
  });
  let genes;

  function entry(type) {
    const label = [nodeIcon(type.name, type.group === "Yours"), h("span", {}, type.name)];
    const choose = () => {
      search.value = "";
      drawList();
      add(type);
    };
    return button(type.name, label, choose, {
      title: [type.about, ...facts(type)].join("\n"),
      disabled: !suits(type, genes),
      draggable: "true",
      ondragstart: ({ dataTransfer }) => dataTransfer.setData(DRAGGED_TYPE, type.name),
    });
  }

  function drawList() {
    const groups = [...Map.groupBy(types, ({ group }) => group)];
    const entries = search.value.trim()
      ? found(types, search.value).map(entry)
      : groups.map(([group, members]) => [h("h3", {}, group), members.map(entry)]);
    draw(list, entries.length ? entries : h("p.aside", {}, "No node has those words."));
  }

  function setGenes(kinds) {
    if (String(kinds) === String(genes)) return;
    genes = kinds;
    drawList();
  }

  drawList();
  return { root: h("aside.palette", { "aria-label": "Palette" }, search, list), search, setGenes };
}
