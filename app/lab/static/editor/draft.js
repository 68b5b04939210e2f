// The workflow that is being edited, with its undo and redo. The browser keeps it all over a reload.
import { remember, remembered } from "../../common.js";

const MAX_STEPS = 100;

// What a run depends on, so that moving a node is no reason to check it again.
export const meaningOf = ({ nodes, ...rest }) =>
  JSON.stringify([
    rest,
    Object.entries(nodes).map(([name, node]) => [name, { ...node, position: 0 }]),
  ]);

// A state has the `graph`, the `original` that it was opened from, the graph as last `saved`, and
// the `version` of the file that holds that. Each tab has its own, and a new tab takes the latest.
export class Draft {
  #history =
    JSON.parse(sessionStorage.getItem("draft")) ??
    remembered("draft", { past: [], now: null, future: [] });
  #lastEdit = null;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  get state() {
    return this.#history.now;
  }

  get canUndo() {
    return this.#history.past.length > 0;
  }

  get canRedo() {
    return this.#history.future.length > 0;
  }

  get isSaved() {
    return this.state.saved === JSON.stringify(this.state.graph);
  }

  // Edits in a row with the same `key`, such as the letters of one setting, are undone together.
  edit(change, key = null) {
    const graph = structuredClone(this.state.graph);
    const result = change(graph);
    if (JSON.stringify(graph) !== JSON.stringify(this.state.graph)) {
      this.replace({ ...this.state, graph }, key);
    }
    return result;
  }

  // Opening another workflow is a step too, so it loses no unsaved work.
  replace(state, key = null) {
    const { past, now } = this.#history;
    const isNewStep = now && (key === null || key !== this.#lastEdit);
    this.#set(isNewStep ? [...past, now].slice(-MAX_STEPS) : past, state, [], key);
  }

  // Whatever was saved under this name before is no longer in that file. With no `version`,
  // neither is this.
  markSaved(name, version) {
    const { past, now, future } = this.#history;
    const graph = { ...now.graph, name };
    const saved = version && JSON.stringify(graph);
    const renamed = (state) =>
      state.graph.name === now.graph.name || state.graph.name === name
        ? { ...state, graph: { ...state.graph, name }, saved, version }
        : state;
    this.#set(past.map(renamed), renamed(now), future.map(renamed));
  }

  undo() {
    const { past, now, future } = this.#history;
    if (this.canUndo) this.#set(past.slice(0, -1), past.at(-1), [now, ...future]);
  }

  redo() {
    const { past, now, future } = this.#history;
    if (this.canRedo) this.#set([...past, now], future[0], future.slice(1));
  }

  #set(past, now, future, key = null) {
    this.#history = { past, now, future };
    this.#lastEdit = key;
    sessionStorage.setItem("draft", JSON.stringify(this.#history));
    remember("draft", this.#history);
    this.#changed(key !== null);
  }
}
