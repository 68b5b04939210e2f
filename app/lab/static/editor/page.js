// The editor: a palette, a board, and the chosen node's form and tables, checked after each edit.
import { button, call, draw, field, h, notify, number, pause, select } from "../../common.js";
import { nodeTables } from "../node.js";
import { rememberedSetup, setupFields } from "../setup.js";
import { address, isPhone, latest, problem } from "../widgets.js";
import { actionsOf } from "./actions.js";
import { Draft, meaningOf } from "./draft.js";
import { askToOpen, exportAs, followFile, GENETIC_RECIPES, opened, save } from "./files.js";
import { inspector } from "./inspector.js";
import { arrange } from "./layout.js";
import { palette } from "./palette.js";
import { obstacles, viewOf } from "./view.js";
import { typeOf } from "./wires.js";

const TYPING_MILLISECONDS = 200;
const UNCHECKED = { nodes: {}, shapes: {}, rows: {} };
const HELP =
  "Choose a node for its settings and tables. A new node is wired to the chosen one, or goes on " +
  "the chosen wire. Keys: / finds a node, Tab and Enter choose, arrows move, B bypasses, " +
  "Ctrl-D duplicates, Delete deletes, Ctrl-Z undoes, and Ctrl-S saves.";

function onKeys(shortcuts, signal) {
  const listen = (event) => {
    const control = event.ctrlKey || event.metaKey ? "Ctrl-" : "";
    const shift = control && event.shiftKey ? "Shift-" : "";
    const keys = control + shift + event.key?.toLowerCase();
    const hasNoText = event.target.matches("select, .palette :placeholder-shown");
    const isForPage = keys === "Ctrl-s" || (hasNoText && (control || keys === "/"));
    const isTyping = event.target.matches("input, select") && !isForPage;
    if (isTyping || document.querySelector("dialog[open]") || !shortcuts[keys]) return;
    event.preventDefault();
    shortcuts[keys]();
  };
  addEventListener("keydown", listen, { signal });
}

function trialsNote({ played, usual }) {
  const scored = played ? `scored on ${number(played)} trials each` : "scored exactly";
  const fewer = played < usual ? ` to save time, where a run plays ${number(usual)}` : "";
  return `Ready to run. The rows are those of a first generation, ${scored}${fewer}.`;
}

export async function editor(root, signal, source) {
  const [{ types, max_nodes: maxNodes }, choices, { board }] = await Promise.all([
    call("editor/palette", { signal }),
    call("choices", { signal }),
    import(isPhone() ? "./phone_board.js" : "./board.js"),
  ]);
  let changed = () => {};
  const draft = new Draft((isTyping) => changed(isTyping));
  if (source || !draft.state) draft.replace(await opened(source ?? "knime", signal));
  history.replaceState(null, "", address("editor"));

  const setup = rememberedSetup(choices);
  const [top, recipeField, status, detail] = [
    h("div"),
    h("div.contents"),
    h("div.report"),
    h("div"),
  ];
  const message = h("p.message", { role: "status" });
  const tables = h("section.panel");
  const showTables = nodeTables(tables, signal);
  let [checked, selected, asked, tablesShown] = [UNCHECKED, null, null, null];

  const scene = () => ({ graph: draft.state.graph, types, maxNodes, checked, selected });
  const say = (text) => message.replaceChildren(text ?? "");
  const actions = actionsOf({ draft, scene, say, select: choose, fit: () => drawing.fit() });
  const drawing = board(actions, signal);
  const nodePalette = palette(types, actions.add);
  const form = inspector(actions);
  const nodeDetail = h("div.detail", {}, form.root, tables);

  function choose(id) {
    selected = id;
    show();
  }

  // The wires are checked first, as the first scoring of a problem may have to compile its game.
  const check = latest(signal, async (current, isTyping) => {
    if (isTyping) await pause(TYPING_MILLISECONDS);
    const body = { graph: draft.state.graph, setup };
    for (const withTables of [false, true]) {
      const options = { body: { ...body, with_tables: withTables }, signal: current };
      checked = await call("editor/check", options);
      show(true);
      if (checked.error) break;
    }
    status.ariaBusy = false;
  });

  changed = (isTyping) => {
    const question = JSON.stringify([meaningOf(draft.state.graph), setup]);
    if (question !== asked) {
      asked = question;
      status.ariaBusy = true;
      check(isTyping).catch(notify);
    }
    show(isTyping);
  };

  const attempt = (work) => () => work().catch(notify);

  const open = attempt(async () => {
    const state = await askToOpen(signal);
    if (!state) return;
    selected = null;
    draft.replace(state);
    drawing.fit();
  });

  const saveAndSay = attempt(async () => {
    const path = await save(draft);
    if (path) say(`Saved as ${path}`);
  });

  async function fileHasChanged() {
    const news = await followFile(draft, signal);
    if (news) say(news);
    return Boolean(news);
  }

  const run = attempt(async () => {
    if (await fileHasChanged()) return;
    if (draft.isSaved || (await save(draft))) location.hash = address("new", fileName());
  });

  // Beside its original, which therefore has to keep its own file.
  const compare = attempt(async () => {
    if (await fileHasChanged()) return;
    const { graph, original } = draft.state;
    const name = original === fileName() ? `${graph.name}-2` : graph.name;
    if (!draft.isSaved && !(await save(draft, name))) return;
    const rival = original && original !== fileName() ? original : (graph.recipe ?? "refined");
    location.hash = address("compare", fileName(), rival);
  });

  const fileName = () => `${draft.state.graph.name}.toml`;

  function tidy() {
    draft.edit(arrange);
    drawing.fit();
  }

  function showTop() {
    const { graph } = draft.state;
    const disabled = obstacles(scene()).length > 0;
    const state = h("span.state", {}, draft.isSaved ? "saved" : "not saved");
    draw(
      top,
      h(
        "div.heading",
        {},
        h("h1", {}, `${graph.name} `, state),
        button("open", "Open", open),
        button("save", "Save", saveAndSay),
        button(
          "toml",
          "Download",
          attempt(() => exportAs("toml", graph)),
        ),
        button(
          "python",
          "Export Python",
          attempt(() => exportAs("py", graph)),
          { disabled },
        ),
        button("undo", "Undo", () => draft.undo(), { disabled: !draft.canUndo }),
        button("redo", "Redo", () => draft.redo(), { disabled: !draft.canRedo }),
        !isPhone() && button("tidy", "Tidy", tidy),
        button("compare", "Compare", compare, { disabled }),
        button("run", "Run", run, { kind: "primary", disabled }),
      ),
    );
    const recipe = graph.recipe ?? "refined";
    const pick = ({ target }) =>
      draft.edit((edited) => {
        edited.recipe = target.value;
      });
    const options = [...new Set([...GENETIC_RECIPES, recipe])].map((name) => [name, name]);
    if (recipeField.querySelector("select")?.value !== recipe) {
      draw(recipeField, field("Recipe", select("recipe", options, recipe, pick)));
    }
  }

  function showStatus() {
    const { nodes } = draft.state.graph;
    const found = obstacles(scene()).map(([name, words]) =>
      h(
        "li",
        {},
        button(`fault ${name}`, nodes[name].type, () => choose(name), { kind: "link" }),
        `: ${words}`,
      ),
    );
    const progress = checked.trials ? trialsNote(checked.trials) : "Scoring a first generation…";
    draw(
      status,
      checked.error && problem(new Error(checked.error)),
      found.length ? h("ul.problem", {}, found) : !checked.error && h("p.aside", {}, progress),
      checked.notes?.map((note) => h("p.aside", {}, note)),
    );
  }

  function showNode(isTyping) {
    const { nodes } = draft.state.graph;
    if (!(selected in nodes)) return detail.replaceChildren(h("p.aside", {}, HELP));
    if (!nodeDetail.isConnected) detail.replaceChildren(nodeDetail);
    form.show(scene(), isTyping);
    const isPreviewed = checked.preview && selected in checked.nodes;
    const path = isPreviewed && `previews/${checked.preview}`;
    if (tablesShown === `${path} ${selected}`) return;
    tablesShown = `${path} ${selected}`;
    const { about } = typeOf(types, nodes[selected]);
    const wait = !path && "They follow once the workflow has been tried.";
    showTables({ title: "Its tables", about, wait, path, place: { node: selected } });
  }

  function show(isTyping = false) {
    showTop();
    showStatus();
    showNode(isTyping);
    nodePalette.setGenes(checked.genes);
    drawing.show(viewOf(scene()));
  }

  onKeys(
    {
      "/": () => nodePalette.search.focus(),
      b: actions.bypass,
      delete: actions.remove,
      backspace: actions.remove,
      "Ctrl-d": actions.duplicate,
      "Ctrl-z": () => draft.undo(),
      "Ctrl-Shift-z": () => draft.redo(),
      "Ctrl-y": () => draft.redo(),
      "Ctrl-s": saveAndSay,
    },
    signal,
  );
  for (const type of ["pointerdown", "keydown"]) root.addEventListener(type, () => say(null), true);
  const fields = setupFields(choices, setup, () => changed(true));
  root.append(
    top,
    h(
      "section.panel.editor",
      {},
      h("div.setup", {}, recipeField, fields),
      nodePalette.root,
      h("div.stage", {}, drawing.root, message),
      status,
    ),
    detail,
  );
  changed(false);
  addEventListener("focus", attempt(fileHasChanged), { signal });
  await fileHasChanged();
}
