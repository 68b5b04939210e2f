// An editor, with the views and the saved questions beside it, and the result below.
import { button, call, draw, h, number, remember, remembered, request } from "../common.js";
import { resultChart } from "./result_chart.js";
import { EditorView, Prec, basicSetup, keymap, sql as sqlLanguage, PostgreSQL } from "./vendor/codemirror.js";
import { address, count, duration, grid, isPhone, note, panel, problem, saveFile } from "./widgets.js";

const FIRST_QUERY = "SELECT run, generation, best, exact\nFROM generations\nORDER BY run, generation";

// JavaScript would round a whole number above 2⁵³, such as a seed or a hash.
const keepDigits = (_, value, { source } = {}) =>
  (Number.isInteger(value) && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value);

function reference({ views, questions }, { insert, ask }) {
  const view = ({ view: name, about, columns }) => h("details", {}, h("summary", {}, name), h("p.aside", {}, about),
    h("p.columns", {}, [name, ...columns].map((word) => button(`${name}.${word}`, word, () => insert(word), { kind: "link" }))));
  const question = ({ name, about, sql }) => h("li", {}, button(name, name, () => ask(sql), { kind: "link" }), h("p.aside", {}, about));
  return h("aside.panel.reference", {},
    h("details", { open: !isPhone() }, h("summary", {}, h("b", {}, "Views")), views.map(view)),
    h("details", { open: !isPhone() }, h("summary", {}, h("b", {}, "Saved questions")),
      h("p.aside", {}, "Each is about the newest run and its champion, unless it begins with SET VARIABLE run = 'name';"),
      h("ul", {}, questions.map(question))));
}

// A query in the address runs at once. It can only read, so a link can do no harm.
export async function sql(root, signal, linked, ...axes) {
  const help = await call("sql/help", { signal }), { limits } = help;
  const result = h("div"), picked = {}, text = () => editor.state.doc.toString();
  let running = new AbortController();
  signal.addEventListener("abort", () => running.abort());

  // A download is the very result that is shown. So for more rows than that, the query runs again for both.
  async function run({ whole = false, query = text() } = {}) {
    running.abort();
    const { signal: current } = (running = new AbortController());
    remember("sql", query);
    history.replaceState(null, "", address("sql", query, ...axes));
    const stop = () => {
      running.abort();
      draw(result, note("The query was stopped."));
    };
    draw(result, h("div.toolbar", { "aria-busy": true }, h("span.aside", {}, "Running…"), button("stop", "Stop", stop)));
    try {
      const table = JSON.parse(await (await request("sql/page", { body: { sql: query, whole }, signal: current })).text(), keepDigits);
      const size = `${table.truncated ? "The first " : ""}${count(table.rows.length, "row")}, in ${duration(table.seconds)}`;
      const save = () => saveFile("result.csv", new Blob([table.csv], { type: "text/csv" }));
      const saving = "csv" in table ? button("csv", "Download CSV", save) : button("csv", "Run again for all rows, and download", () => run({ whole: true, query }));
      if (whole) save();
      const drawing = await resultChart(table, { axes, picked, style: help.style, width: result.clientWidth, signal: current });
      current.throwIfAborted();
      draw(result, table.warnings.map(note),
        panel(null, h("div.toolbar", {}, h("span.aside", {}, size), saving), grid(table)),
        drawing);
    } catch (error) {
      if (!current.aborted) draw(result, problem(error));
    }
  }

  const editor = new EditorView({
    doc: linked ?? remembered("sql", FIRST_QUERY),
    extensions: [
      basicSetup,
      isPhone() ? EditorView.lineWrapping : [],
      sqlLanguage({ dialect: PostgreSQL, upperCaseKeywords: true, schema: Object.fromEntries(help.views.map(({ view, columns }) => [view, columns])) }),
      Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => Boolean(run()) }])),
      EditorView.contentAttributes.of({ "aria-label": "SQL" }),
    ],
  });
  const insert = (word) => {
    editor.dispatch(editor.state.replaceSelection(word));
    editor.focus();
  };
  const ask = (query) => {
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: query } });
    editor.dom.scrollIntoView({ block: "nearest" });
    run();
  };
  const rules = `Ctrl-Enter runs it. It reads the stored runs only, for up to ${limits.seconds} s and in ${number(limits.megabytes)} MB. ` +
    `It shows ${number(limits.rows)} rows, and downloads ${number(limits.csv_rows)}.`;
  draw(root, h("h1", {}, "SQL"),
    h("div.workbench", {},
      h("div", {}, panel(null, editor.dom, h("div.toolbar", {}, button("run", "Run", () => run(), { kind: "primary" }), h("span.aside", {}, rules))), result),
      reference(help, { insert, ask })));
  signal.addEventListener("abort", () => editor.destroy());
  if (linked) await run();
}
