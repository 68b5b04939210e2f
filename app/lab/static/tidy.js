// Deleting and pruning runs, after a confirmation that names each of them.
import { call, h } from "../common.js";
import { ask } from "./dialog.js";
import { count } from "./widgets.js";

const WORDS = {
  delete: ["Delete", "Deleted", "This cannot be undone. Their branches stay whole."],
  prune: [
    "Prune",
    "Pruned",
    "This drops the genomes of all but the parents, the champions and the newest generation, and " +
      "cannot be undone. Scores, ancestry and drift stay whole, and the runs can be extended.",
  ],
};

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e6 ? 2 : 1)} MB`;

// Resolves to a sentence on what was done, or to null if nothing was.
export async function tidy(action, names) {
  const [verb, done, warning] = WORDS[action];
  const sizes = Object.entries(await call(`tidy/${action}`, { body: { names } }));
  const listed = sizes.map(([name, bytes]) => h("li", {}, `${name} (${megabytes(bytes)})`));
  const question = `${verb} ${count(sizes.length, "run")}?`;
  if (!(await ask(question, [h("ul", {}, listed), h("p", {}, warning)], verb))) return null;
  const freed = Object.values(await call(`tidy/${action}`, { body: { names, confirmed: true } }));
  const total = freed.reduce((sum, bytes) => sum + bytes, 0);
  return `${done} ${count(freed.length, "run")}, which freed ${megabytes(total)}.`;
}
