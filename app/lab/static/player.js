// One player: its family, how it plays, how it differs from its parents, and where its genes arose.
import { button, call, draw, h, notify, number, remembered } from "../common.js";
import { openGame } from "../my_games.js";
import { centre, graph } from "./graph.js";
import { heading } from "./heading.js";
import { address, count, grid, isPhone, note, panel, playerLink, shown, sqlLink, withQuery } from "./widgets.js";

const SHAPE = { size: { width: 150, height: 58 }, gap: 30, maxGap: 110 };
const ORIGINS = { earlier: "from further back", unknown: "of unknown origin", founder: "from founders", settler: "from settlers" };

function familyTree(run, { focus, relatives, links, children, within, sql }, room) {
  const boxes = new Map(relatives.map(({ player_id: id, origin, rank, lifetime }) => [
    String(id),
    h("a.relative", { href: address("player", run, id), "data-origin": origin, "aria-current": id === focus ? "true" : null },
      h("b", {}, String(id)), h("span", {}, `${origin}, rank ${number(rank)}`), h("span", {}, lifetime)),
  ]));
  const edges = links.map(([parent, child]) => ({ source: String(parent), target: String(child) }));
  const drawn = relatives.filter(({ depth }) => depth < 0).length;
  const offspring = !children ? "It has no children" : `It has ${number(children)} ${children === 1 ? "child" : "children"}`;
  const best = drawn < children ? `, and the best ${drawn} are shown` : "";
  return panel("Family",
    graph(boxes, edges, { ...SHAPE, room }),
    h("p.aside", {}, `${offspring}${best}. A box stands for a player and its unchanged copies, which are followed for ${within} generations. `,
      "Choose one to walk up or down. ", sqlLink(sql)));
}

const howItPlays = ({ words, tables, note: why }) =>
  panel("How it plays", note(why), words.map((line) => h("p", {}, line)), tables.map((table) => [h("p.aside", {}, table.title), grid(table)]));

const againstParents = (run, differences) =>
  differences.length > 0 && panel("How it differs from its parents", differences.map((table) => [
    h("p", {}, "From ", playerLink(run, table.parent), `, in ${number(table.rows.length)} of ${count(table.genes, "gene")}.`),
    table.rows.length > 0 && grid(table),
  ]));

function geneOrigins(run, origins, traceAll) {
  const counts = Object.entries(origins.counts).map(([origin, genes]) => `${number(genes)} ${ORIGINS[origin] ?? `by ${origin}`}`);
  return panel("Where each gene arose",
    h("p", {}, `${counts.join(", ")}. `, sqlLink(origins.sql)),
    origins.counts.earlier && h("p", {}, `These are traced back to generation ${number(origins.oldest)}. `,
      button("trace", "Trace them to the founders", traceAll)),
    grid(origins, { run }));
}

export async function player(root, signal, run, id) {
  async function play({ game, rules, player: name }, playerId) {
    const own = { name: remembered("name", "") || "Player" };
    const offering = (await call("lobby", { signal })).find((each) => each.game === game);
    if (!offering) throw new Error(`To play ${game}, start the lab with its file: ludogen lab --allow FILE.py`);
    const rivals = Array(Math.max(offering.least_seats, 2) - 1).fill({ kind: "computer", player: name, name: String(playerId) });
    if (offering.most_seats === 1) throw new Error(`${game} is played alone. To grade this player: ludogen match GAME ${name}`);
    return openGame({ game, rules, seats: [own, ...rivals] }, own, signal);
  }

  function finder() {
    const go = (event) => {
      event.preventDefault();
      location.hash = address("player", run, event.target.elements.id.value.replaceAll(/[\s,]/g, "") || null);
    };
    const input = h("input", { name: "id", inputmode: "numeric", placeholder: "Another id", "aria-label": "Another player's id" });
    return h("form.toolbar", { onsubmit: go }, input, h("button", {}, "Go"));
  }

  async function load(toFounders) {
    const options = { player: id, births: isPhone() ? 1 : 3, to_founders: toFounders };
    const page = await call(withQuery(`runs/${encodeURIComponent(run)}/player`, options), { signal });
    const { player_id: playerId, generation, rank, fitness, fitness_se: se, selected } = page.player;
    id = playerId; // the champion of a growing run changes
    const score = fitness === "-inf" ? "forbidden" : `fitness ${shown(fitness)}${se ? ` ± ${Number(se.toPrecision(2))}` : ""}`;
    const traceAll = ({ target }) => {
      Object.assign(target, { disabled: true, textContent: "Tracing…" });
      load(true).catch(notify);
    };
    const opponent = page.opponent && button("play", "Play against it", () => play(page.opponent, playerId).catch(notify), { kind: "primary" });
    draw(root, heading(page.run, "player"),
      h("section.panel.heading", {},
        h("div", {}, h("h2", {}, `Player ${playerId}`), h("p", {}, page.birth),
          h("p.aside", {}, h("a", { href: address("canvas", run, generation) }, `Generation ${number(generation)}`),
            ` · rank ${number(rank)} · ${score} · ${selected ? "selected" : "not selected"}`)),
        h("div.toolbar", {}, opponent, finder())),
      familyTree(run, page.family, root.clientWidth),
      page.dropped
        ? note(`${page.dropped} The Workflow tab rebuilds its generation's tables.`)
        : [h("div.pair", {}, howItPlays(page.strategy), againstParents(run, page.differences)), geneOrigins(run, page.origins, traceAll)]);
    centre(root.querySelector(".relative[aria-current]"));
  }

  await load(false);
}
