// Everything that has happened in a game, newest first. A long game is not drawn again at each move.
import { h } from "./common.js";

// `ask` calls the game's routes, and `told` draws an event.
export function gameLog(ask, told) {
  const list = h("ul.news.log", { tabindex: 0 });
  const node = h("section.panel", { hidden: true }, h("h2", {}, "So far"), list);
  let plies = 0;
  let drawnFor = null;

  function add(moves) {
    for (const event of moves.flatMap(({ events }) => events)) list.prepend(told(event));
    plies += moves.length;
    node.hidden = !list.firstChild;
  }

  // `steps` are the moves that have led to this position from the one before.
  async function follow({ ply, revision, seats }, steps) {
    const key = JSON.stringify([revision, seats.map(({ name }) => name)]);
    if (key === drawnFor && plies + steps.length === ply + 1) return add(steps);
    const history = await ask("/history");
    list.replaceChildren();
    [plies, drawnFor] = [0, key];
    add(history.slice(0, ply + 1));
  }

  return { node, follow };
}
