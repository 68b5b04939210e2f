// Opening, saving and exporting the workflow.
import { call, field, h, select } from "../../common.js";
import { ask } from "../dialog.js";
import { rememberSetup, textInput } from "../setup.js";
import { download, withQuery } from "../widgets.js";
import { arrange, COLUMN, ROW } from "./layout.js";

const BLANK = "blank";
export const GENETIC_RECIPES = ["knime", "refined"];

function blankGraph() {
  const node = (type, inputs, column, row) => ({
    type,
    inputs,
    settings: {},
    position: [column * COLUMN, row * ROW],
    bypassed: false,
  });
  const nodes = {
    players: node("Players", [], 0, 0),
    selector: node("Top k Selector", ["players"], 1, 0),
    parents: node("Parents", ["selector"], 2, 0),
    children: node("Children", [""], 10, 1),
  };
  return { name: "mine", recipe: "refined", nodes };
}

// The draft's state for a graph that came from `original`, which is what Compare offers beside it.
function stateOf(graph, original, version = null) {
  if (Object.values(graph.nodes).some(({ position }) => !position)) arrange(graph);
  if (!version && original) graph.name = `my-${graph.name}`.slice(0, 64);
  return { graph, original, version, saved: version && JSON.stringify(graph) };
}

// `source` is blank, a recipe, a saved file or run:NAME. A run also brings its problem and rules.
export async function opened(source, signal) {
  if (source === BLANK) return stateOf(blankGraph(), null);
  const { graph, setup, version } = await call(withQuery("editor/open", { source }), { signal });
  if (setup) rememberSetup(setup);
  return stateOf(graph, source, version);
}

// Takes account of a change to the workflow's file from outside, and resolves to the news of it.
export async function followFile(draft, signal) {
  const { graph, version } = draft.state;
  if (!version) return null;
  const now = await call(withQuery("editor/version", { name: graph.name }), { signal });
  if (now.version === version || draft.state.version !== version) return null;
  const file = `${graph.name}.toml`;
  const state = draft.isSaved && now.version && (await opened(file, signal).catch(() => null));
  if (state) draft.replace({ ...state, original: draft.state.original });
  draft.markSaved(graph.name, state ? state.version : null);
  return state
    ? `${file} was changed elsewhere, and has been opened again.`
    : `${file} was changed elsewhere, and no longer holds this workflow.`;
}

async function uploaded(file) {
  const path = withQuery("api/editor/upload", { name: file.name });
  const response = await fetch(path, { method: "POST", body: file });
  const { graph, detail } = await response.json();
  if (!response.ok) throw new Error(detail);
  return stateOf(graph, null);
}

// Resolves to the state that the user chose to open, or to null.
export async function askToOpen(signal) {
  const { workflows } = await call("choices", { signal });
  const options = [
    [BLANK, "A blank workflow"],
    ...GENETIC_RECIPES.map((name) => [name, `The recipe ${name}`]),
    ...workflows.map((name) => [name, name]),
  ];
  const answer = await ask(
    "Open a workflow",
    [
      field("Begin from", select("source", options, BLANK)),
      field("Or a file of yours", h("input", { type: "file", name: "file", accept: ".toml" })),
      h("p.aside", {}, "Undo brings back the one that is open now."),
    ],
    "Open",
  );
  return answer && (answer.file.name ? uploaded(answer.file) : opened(answer.source, signal));
}

// Resolves to the path of its file, or to null if the user thought better of it.
export async function save(draft, offeredName = draft.state.graph.name) {
  const { graph, version } = draft.state;
  const input = textInput("name", offeredName, () => {}, { required: true, autofocus: true });
  const answer = await ask("Save the workflow", field("Its name", input), "Save");
  if (!answer) return null;
  const send = (replaces) =>
    call("editor/save", { body: { graph: { ...graph, name: answer.name }, replaces } });
  let reply = await send(answer.name === graph.name ? version : null);
  if (!reply.is_saved) {
    const warning = h("p", {}, "That file holds another workflow. Runs of it keep their own copy.");
    if (!(await ask(`Replace ${reply.name}.toml?`, warning, "Replace"))) return null;
    reply = await send(reply.version);
  }
  draft.markSaved(reply.name, reply.version);
  return reply.path;
}

export function exportAs(suffix, graph) {
  const stem = suffix === "py" ? graph.name.replaceAll("-", "_") : graph.name;
  return download(`${stem}.${suffix}`, `editor/export/${suffix}`, { body: { graph } });
}
