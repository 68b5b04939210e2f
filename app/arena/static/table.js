// A game in progress: what all games share. Each draws its own pieces.
import { button, call, draw, h, notify, number, piece, ranking, remember, remembered, title, withSuits, worth } from "./common.js";
import { cribbage } from "./cribbage.js";
import { farkle } from "./farkle.js";
import { kingdomino, loadDominoes, preview, withDominoes } from "./kingdomino.js";
import { simple } from "./simple.js";

const GAMES = new Map(Object.entries({ farkle, cribbage, kingdomino }));
const COUNTS = /^counts the/;

export async function table(root, signal, id, token) {
  const ask = (path, body) => call(`games/${encodeURIComponent(id)}${path}`, { body, token, signal });
  let position = await ask(""), hint = null, review = null, sending = false;
  // What the person has tapped but not yet played. It lasts for one move.
  let picked = [];
  if (position.game === "kingdomino") await loadDominoes();

  function update(next) {
    if (next.ply < position.ply) return;
    if (next.ply > position.ply) [picked, hint] = [[], null];
    const ended = next.result && !review;
    position = next;
    notify(next.trouble && new Error(next.trouble));
    if (ended) finish();
    show();
  }

  async function finish() {
    const games = remembered("games", {});
    delete games[id];
    remember("games", games);
    if (position.seat === null) return;
    review = "waiting";
    review = await ask("/review").catch(notify);
    show();
  }

  async function play(move) {
    if (sending) return;
    sending = true;
    await ask("/moves", { ply: position.ply, move }).then(update, notify);
    sending = false;
  }

  async function askHint() {
    const ply = position.ply;
    hint = "waiting";
    show();
    const answer = await ask("/hint").catch(notify);
    if (ply === position.ply) hint = answer;
    show();
  }

  const name = (seat) => position.seats[seat].name;

  const isBuiltIn = GAMES.has(position.game);
  const drawn = (text) => (isBuiltIn ? withDominoes(withSuits(text)) : text);
  const picture = (move, text) => (!isBuiltIn ? text : move.place ? preview(position, move) : drawn(title(text)));

  function status() {
    const { result, to_move, seat, forfeit } = position;
    if (!result) return to_move === seat ? "Your turn" : `${name(to_move)} is ${position.seats[to_move].kind === "computer" ? "thinking" : "to move"}…`;
    if (result.scores.length === 1) return `${forfeit === null ? "The end" : "Given up"}, with a score of ${number(result.scores[0])}.`;
    const winners = result.wins.flatMap((share, n) => (share ? [n] : []));
    const verdict = winners.length > 1 ? `${winners.map(name).join(" and ")} tie.` : winners[0] === seat ? "You win!" : `${name(winners[0])} wins.`;
    return forfeit === null ? verdict : `${name(forfeit)} forfeits. ${verdict}`;
  }

  function scores() {
    const { view, to_move } = position, target = view.rules.target;
    return h("ul.scores", {}, view.scores.map((score, seat) =>
      h(`li.seat${seat}`, { "aria-current": seat === to_move }, h("span", {}, name(seat)), h("b", {}, number(score)),
        position.game === "farkle" && h("progress", { max: target, value: Math.max(score, 0), "aria-label": `of ${number(target)}` }))));
  }

  function links() {
    const tokens = remembered("games", {})[id]?.tokens ?? [];
    const loopback = ["localhost", "127.0.0.1"].includes(location.hostname);
    const rows = tokens.flatMap((theirs, seat) => theirs && theirs !== token ? [
      h("label.field", {}, h("span", {}, `Send this link to ${name(seat)}`),
        h("input", { readonly: true, name: "link", value: `${location.origin}/#/game/${id}/${theirs}`, onfocus: (event) => event.target.select() })),
    ] : []);
    return rows.length > 0 && h("section.panel", {}, rows, loopback && h("p.aside", {}, "For another device, start the arena with --host 0.0.0.0 and open the address that it prints."));
  }

  function reviewed() {
    if (review === "waiting") return h("section.panel", {}, "Looking back over your moves…");
    const { choices, mistakes, unit, note } = review;
    return h("section.panel.review", {}, h("h2", {}, `${choices - mistakes.length} of your ${choices} moves were the best`),
      h("ol.ranking", {}, mistakes.slice(0, 10).map(({ cost, situation, played, better }) =>
        h("li", {}, h("div", {}, h("b", {}, `−${worth(cost, unit)}`),
          h("span", {}, h("small", {}, drawn(situation)), h("span", {}, drawn(`You: ${played}`)), h("span", {}, drawn(`Better: ${better}`))))))),
      mistakes.length > 0 && h("p.aside", {}, `The costliest, in ${unit}. ${note ?? ""}`));
  }

  const told = ({ seat, text, pieces }) =>
    h(`li.seat${seat}`, {}, h("span", {}, seat !== null && h("b", {}, name(seat)), drawn(` ${text}`)), pieces.length > 0 && h("span.pieces", {}, pieces.map(isBuiltIn ? piece : (text) => ` ${text}`)));

  function show() {
    const { moves, result, news, seat, game } = position;
    const pick = (next) => { picked = next; show(); };
    // A farkle or a count sweeps the table at once, so it stays in sight until the next move.
    const since = news.slice(Math.max(news.findLastIndex((event) => event.seat === seat && /^(keeps|plays|discards)/.test(event.text)), 0));
    const headlines = !isBuiltIn ? news.slice(-4) : since.filter(({ text }) => COUNTS.test(text) || /^(farkles|pays|reaches)|and banks/.test(text)).slice(-4);
    document.title = `${moves.length ? "● " : ""}${title(game)} · Ludogen`;
    draw(root, h("div.table", { "data-ply": position.ply, "data-turn": moves.length > 0 ? "yours" : "theirs" },
      h("section.felt", {}, scores(),
        h("h1.status", { role: "status" }, status()),
        h("div.play", {}, (GAMES.get(game) ?? simple)({ ...position, picked, pick, play, name })),
        headlines.length > 0 && h("ul.news.headlines", {}, headlines.map(told)),
        h("div.actions", {},
          moves.length > 0 && button("hint", hint === "waiting" ? "Thinking…" : "Hint", askHint, { kind: "quiet" }),
          !result && seat !== null && button("resign", "Resign", () => confirm("Give up this game?") && ask("/resign", {}).then(update, notify), { kind: "quiet" }),
          result && h("a.primary", { href: "#/play" }, "Play again"))),
      h("aside", {},
        hint?.moves && h("section.panel.hint", {}, h("h2", {}, "Best moves"), ranking({ ...hint, moves: hint.moves.slice(0, 4) }, play, picture)),
        review && reviewed(), !result && links(),
        news.length > 0 && h("section.panel", {}, h("h2", {}, "So far"), h("ul.news", {}, news.slice(-14).reverse().map(told))))));
  }

  update(position);
  while (!signal.aborted && !position.result) {
    try {
      const next = await ask(`/wait?after=${position.ply}`);
      if (next.ply > position.ply || next.result) update(next);
      else notify(next.trouble && new Error(next.trouble));
    } catch (error) {
      notify(error);
      await new Promise((resume) => setTimeout(resume, 2000));
    }
  }
}
