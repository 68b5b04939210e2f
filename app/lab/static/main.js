import { h } from "../common.js";
import { ARENA_PAGES } from "../pages.js";
import { route } from "../router.js";
import { canvas } from "./canvas.js";
import { drift } from "./drift.js";
import { editor } from "./editor/page.js";
import { compare, newRun } from "./launch.js";
import { overview } from "./overview.js";
import { player } from "./player.js";
import { runs } from "./runs.js";
import { sql } from "./sql.js";
import { problem } from "./widgets.js";

// The lab's own pages are wider than the arena's.
const wide = (page) => (root, ...rest) => {
  Object.assign(root, { className: "lab", ariaBusy: true });
  return page(root, ...rest).finally(() => (root.ariaBusy = false));
};
const LAB_PAGES = Object.fromEntries(
  Object.entries({ runs, overview, canvas, player, drift, sql, editor, new: newRun, compare }).map(([name, page]) => [name, wide(page)]));

route({ ...ARENA_PAGES, ...LAB_PAGES }, LAB_PAGES.runs, (error, root) =>
  root.replaceChildren(problem(error), h("p", {}, h("a", { href: "#/" }, "Back to the runs"))));
