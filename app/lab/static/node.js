// The tables that passed through a node, rebuilt by the server.
import { button, call, draw, h, notify, number } from "../common.js";
import { count, download, grid, latest, note, problem, withQuery } from "./widgets.js";

// Returns a function that shows a node's tables in `root`. A node's `path` and `place` say where the server has them.
export function nodeTables(root, signal) {
  const url = (node, end, options) => withQuery(`${node.path}/${end}`, { ...node.place, ...options });

  async function showGenes(node, port, row) {
    const genes = await call(url(node, "node/genes", { port, row }), { signal });
    const dialog = h("dialog", { onclose: () => dialog.remove() },
      h("div.heading", {}, h("h2", {}, `Row ${number(row + 1)}, gene by gene`), button("close", "Close", () => dialog.close())),
      grid(genes));
    root.append(dialog);
    dialog.showModal();
  }

  function tablesOf(node, answer, offset) {
    const { ports, port, table, page_rows: pageRows } = answer, total = ports.find(({ title }) => title === port).rows;
    const tabs = ports.map(({ title, rows }) =>
      button(title, `${title} (${number(rows)})`, () => show(node, title), { "aria-pressed": title === port }));
    const turn = (label, to) => to >= 0 && to < total && button(label, label, () => show(node, port, to));
    const genesButton = (n) => button(`row ${n}`, "genes", () => showGenes(node, port, offset + n).catch(notify), { kind: "link" });
    const span = total > pageRows ? `Rows ${number(offset + 1)} to ${number(offset + table.rows.length)} of ${number(total)}` : count(total, "row");
    return [
      h("div.tabs", {}, tabs),
      grid(table, { run: node.run, lead: answer.has_genes && genesButton }),
      h("div.toolbar", {}, h("span.aside", {}, span), turn("Previous", offset - pageRows), turn("Next", offset + pageRows),
        button("csv", "Download CSV", () => download("table.csv", url(node, "node.csv", { port })).catch(notify))),
    ];
  }

  const show = latest(signal, async (current, node, port, offset = 0) => {
    const about = node.about && h("p.aside", {}, node.about.replaceAll("`", ""));
    const fill = (...rest) => draw(root, h("h2", {}, node.title), about, rest);
    if (!port && node.wait) fill(h("p.aside", {}, node.wait));
    root.ariaBusy = Boolean(node.path);
    if (!node.path) return;
    try {
      const answer = await call(url(node, "node", { port, offset }), { signal: current });
      fill(answer.notes.map(note), answer.table && tablesOf(node, answer, offset));
    } catch (error) {
      if (current.aborted) return;
      fill(problem(error));
    }
    root.ariaBusy = false;
  });
  return show;
}
