// The workflow as it ran in one generation. A click on a node opens its tables and its settings.
import { button, call, draw, h, notify, number } from "../common.js";
import { changeForm } from "./change.js";
import { onWidthChange } from "./charts.js";
import { PHONE_SHAPE, centre, graph } from "./graph.js";
import { heading } from "./heading.js";
import { nodeTables } from "./node.js";
import { nodeIcon } from "./node_icon.js";
import { address, duration, isPhone, keepFresh, latest, note, sqlLink, withQuery } from "./widgets.js";

const SHAPE = { size: { width: 76, height: 104 }, gap: 8, maxGap: 36, inset: 20, rise: 18 };
// A node that takes this share of its generation's time stands out.
const SLOW = 0.2;

function stepper(generation, length, go) {
  const input = (type) => h("input", {
    type, min: 0, max: length - 1, value: generation, "data-key": type, "aria-label": "Generation",
    onchange: ({ target }) => target.value !== "" && target.reportValidity() && go(target.valueAsNumber),
  });
  return h("div.stepper", {}, h("b", {}, "Generation"),
    button("earlier", "‹", () => go(generation - 1), { "aria-label": "Earlier", disabled: generation === 0 }),
    input("number"),
    button("later", "›", () => go(generation + 1), { "aria-label": "Later", disabled: generation === length - 1 }),
    input("range"));
}

// With no generation in its address, it shows the newest, and follows the run until a node is opened.
export async function canvas(root, signal, run, generation, chosen) {
  const board = h("div"), detail = h("div.detail"), tables = h("section.panel");
  const path = `runs/${encodeURIComponent(run)}`, branch = { changes: new Map() }, showTables = nodeTables(tables, signal);
  let page, boxes, follows = generation === undefined;

  function box(node) {
    const time = h(`span.time.${node.seconds > SLOW * page.seconds ? "slow" : ""}`, {}, node.seconds === null ? "" : duration(node.seconds));
    const open = () => {
      follows = false;
      choose(node.name);
      if (isPhone()) detail.scrollIntoView();
    };
    const parts = [time, nodeIcon(node.name, node.is_own), h("span.name", {}, node.name)];
    return button(node.name, parts, open, { kind: "node", "aria-label": node.name, title: node.name });
  }

  function drawBoard() {
    boxes = new Map(page.nodes.map((node) => [node.name, box(node)]));
    const edges = page.edges.map((edge) => ({ ...edge, label: edge.rows }));
    const go = (to) => {
      follows = to === undefined;
      if (follows) chosen = undefined;
      load(to).catch(notify);
    };
    draw(board, heading(page.run, "canvas"),
      h("section.panel", {},
        stepper(page.generation, page.run.length, go),
        page.notes.map(note),
        graph(boxes, edges, isPhone() ? PHONE_SHAPE : { ...SHAPE, room: root.clientWidth }),
        h("div.toolbar", {},
          h("p.aside", {}, `Rows are on the edges, and time is on the nodes: ${duration(page.seconds)} in all. `, sqlLink(page.sql, ["node", "seconds"])),
          page.run.status === "running" && button("follow", follows ? "Following the run" : "Follow the run", () => go(follows ? page.generation : undefined), { "aria-pressed": follows }),
          page.run.has_graph && h("a.quiet", { href: address("editor", `run:${run}`) }, "Edit this workflow"))));
    markChosen();
    if (boxes.has(chosen)) centre(boxes.get(chosen));
  }

  function markChosen() {
    for (const [name, each] of boxes) each.ariaPressed = name === chosen;
  }

  function choose(name) {
    chosen = name;
    markChosen();
    const node = page.nodes.find((each) => each.name === name);
    history.replaceState(null, "", address("canvas", run, follows ? null : page.generation, node?.name));
    if (!node) return draw(detail, h("p.aside", {}, "Choose a node, to see its tables and change its settings."));
    draw(detail, tables, changeForm(page, node, branch, signal));
    const wait = node.needs_trials ? `Playing the generation's trials again, which took ${duration(page.seconds)}…` : "Rebuilding its tables…";
    return showTables({ title: node.name, about: node.about, wait, path, run, place: { generation: page.generation, node: node.name } });
  }

  const load = latest(signal, async (current, wanted) => {
    page = await call(withQuery(`${path}/workflow`, { generation: wanted }), { signal: current });
    drawBoard();
    await choose(chosen);
  });

  async function keepUp() {
    const now = await call(`${path}/heading`, { signal });
    const isTyping = document.activeElement.matches(".stepper input");
    if (now.length === page.run.length && now.status === page.run.status || isTyping) return true;
    if (follows) await load();
    else {
      page.run = now;
      drawBoard();
    }
    return true;
  }

  root.append(board, detail);
  await load(generation);
  onWidthChange(root, signal, drawBoard);
  await keepFresh(signal, keepUp);
}
