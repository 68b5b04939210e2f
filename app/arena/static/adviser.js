// Advice for a game on a real table.
import { adviseCribbage } from "./advise_cribbage.js";
import { adviseFarkle } from "./advise_farkle.js";
import { adviseKingdomino } from "./advise_kingdomino.js";
import { button, callPatiently, draw, h, title } from "./common.js";
import { loadDominoes } from "./kingdomino.js";

const PANELS = { farkle: adviseFarkle, cribbage: adviseCribbage, kingdomino: adviseKingdomino };

export async function adviser(root, signal) {
  const offerings = await callPatiently("lobby", { signal }), dominoes = await loadDominoes();
  const panels = Object.entries(PANELS).map(([name, panel]) =>
    h("section.panel", { "aria-label": title(name) }, h("h2", {}, title(name)), panel(offerings.find(({ game }) => game === name), signal, dominoes)));
  const jumps = panels.map((panel) => button(`to ${panel.ariaLabel}`, panel.ariaLabel, () => panel.scrollIntoView()));
  draw(root, h("h1", {}, "At a real table"), h("div.jumps", {}, jumps), h("div.pair", {}, panels));
}
