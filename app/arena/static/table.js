// A game in progress: what all games share. Each draws its own pieces.
import { button, callPatiently, draw, field, h, notify, number, pause, ranking, remember, remembered, select, signed, title } from "./common.js";
import { drawingOf } from "./games.js";
import { notePosition, openGame } from "./my_games.js";
import { framesOf, PACES, Playback } from "./playback.js";
import { reviewPanel } from "./review.js";
import { invitations, onlookers } from "./sharing.js";

const HINTS = 4, RETRY_MS = 2000;

export async function table(root, signal, id, token) {
  const ask = (path, body) => callPatiently(`games/${encodeURIComponent(id)}${path}`, { body, token, signal });
  let position = await ask(""), hint = null, chosenHint = null, review = null, sending = false, updates = Promise.resolve();
  // What the person has tapped but not yet played. It lasts for one move.
  let picked = [];
  const drawing = await drawingOf(position.game), playback = new Playback();
  const { scoring } = await callPatiently("rules", { body: { game: position.game, rules: position.view.rules }, signal });
  signal.addEventListener("abort", playback.skip);
  const name = (seat) => position.seats[seat].name;

  // Positions arrive from two sides, and each has to wait for the playback of the one before.
  const update = (next) => (updates = updates.then(() => moveTo(next)).catch(notify));

  async function moveTo(next) {
    if (next.ply < position.ply || (position.result && !next.result)) return;
    if (next.ply > position.ply) {
      const steps = (await ask(`/steps?after=${position.ply}`)).filter(({ ply }) => ply <= next.ply);
      [picked, hint, chosenHint] = [[], null, null];
      await playback.run(framesOf(steps, position.view, position.seat, drawing), show);
    }
    const isNews = next.ply > position.ply;
    position = next;
    if (signal.aborted) return;
    if (next.trouble) notify(new Error(next.trouble));
    if (token) notePosition(token, next);
    if (token && next.result && !review) askReview();
    show();
    if (isNews && next.moves.length) bringIntoView(".play");
  }

  async function askReview() {
    review = "waiting";
    show();
    review = await ask("/review").catch((error) => error);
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
    if (ply !== position.ply || playback.frame) return;
    hint = answer;
    show();
    bringIntoView(".hint");
  }

  function playAgain() {
    const seats = position.seats.map(({ kind, name, player }) => ({ kind, name, player: player ?? undefined }));
    return openGame({ game: position.game, rules: position.view.rules, seats }, seats[position.seat], signal).catch(notify);
  }

  const bringIntoView = (selector) => root.querySelector(selector)?.scrollIntoView({ block: "nearest" });

  function status() {
    const { result, to_move, seat, forfeit, teams } = position;
    if (!result) return to_move === seat ? "Your turn" : `${name(to_move)} is ${position.seats[to_move].kind === "computer" ? "thinking" : "to move"}…`;
    if (teams.length === 1) return `${forfeit === null ? "The end" : "Given up"}, with a score of ${number(result.scores[0])}.`;
    const winners = result.wins.flatMap((share, n) => (share ? [n] : []));
    const who = winners.map(name).join(" and "), isTie = !result.wins.includes(1);
    const verdict = isTie ? `${who} tie.` : winners.includes(seat) ? "You win!" : `${who} ${winners.length > 1 ? "win" : "wins"}.`;
    return forfeit === null ? verdict : `${name(forfeit)} forfeits. ${verdict}`;
  }

  const scores = ({ scores, rules }, active) =>
    h("ul.scores", {}, scores.map((score, seat) =>
      h(`li.seat${seat}`, { "aria-current": seat === active }, h("span", {}, name(seat)), h("b", {}, number(score)),
        position.game === "farkle" && h("progress", { max: rules.target, value: Math.max(score, 0), "aria-label": `of ${number(rules.target)}` }))));

  const told = ({ seat, text, pieces, points }, isOnTable) =>
    h(`li.seat${seat}`, {},
      h("span", {}, seat !== null && h("b", {}, name(seat)), " ", drawing.words(text)),
      pieces.length > 0 && !isOnTable && h("span.pieces", {}, pieces.map((each) => drawing.piece(each))),
      points !== 0 && h("b.points", {}, signed(points)));

  function hints() {
    const choose = (rated) => {
      chosenHint = rated;
      show();
      bringIntoView("[data-key=play-hint]");
    };
    return h("section.panel.hint", {}, h("h2", {}, "Best moves"),
      ranking({ ...hint, moves: hint.moves.slice(0, HINTS) }, ({ move, text }) => drawing.picture(position.view, move, text), choose, chosenHint),
      chosenHint ? button("play-hint", "Play this move", () => play(chosenHint.move), { kind: "primary" }) : h("p.aside", {}, "Tap one to choose it. Nothing is played until you confirm."));
  }

  // These are made once, so that they stay open or shut.
  const scoringTable = scoring.length > 0 && h("details.panel", {}, h("summary", {}, "What scores"),
    h("table.breakdown", {}, scoring.map(({ text, points }) => h("tr", {}, h("th", {}, drawing.words(text)), h("td", {}, number(points))))));
  const settings = h("details.panel", {}, h("summary", {}, "Pace and onlookers"),
    field("Pace", select("pace", PACES, remembered("pace", 1), (event) => remember("pace", Number(event.target.value)))), onlookers(position));

  function show() {
    if (signal.aborted) return;
    const { frame } = playback, { news, seat, game } = position;
    const shown = frame ? { ...position, view: frame.view, event: frame.event, moves: [], result: null } : position;
    const { moves, result, view } = shown, latest = frame?.event ?? news.at(-1);
    const pick = (next) => {
      picked = next;
      show();
    };
    document.title = `${moves.length ? "● " : ""}${title(game)} · Ludogen`;
    draw(root, h("div.table", { "data-ply": position.ply, "data-turn": frame ? "shown" : moves.length > 0 ? "yours" : "theirs" },
      h("section.felt", {},
        h("div.scene", {},
          scores(view, frame ? frame.event.seat : position.to_move),
          h("ul.news.latest", { "aria-live": "polite" }, latest && told(latest, frame && drawing.drawsPieces(latest))),
          h("div.status-line", {}, frame
            ? [button("next", "Next", playback.next, { kind: "quiet" }), button("skip", "Skip all", playback.skip, { kind: "quiet" })]
            : h("h1.status", { role: "status" }, status()))),
        h("div.play", {}, drawing.table({ ...shown, picked, pick, play, name })),
        h("div.actions", {},
          moves.length > 0 && button("hint", hint === "waiting" ? "Thinking…" : "Hint", askHint, { kind: "quiet" }),
          !result && !frame && seat !== null && button("resign", "Resign", () => confirm("Give up this game?") && ask("/resign", {}).then(update, notify), { kind: "quiet" }),
          result && seat !== null && button("again", "Play again", playAgain, { kind: "primary" }),
          result && h("a.quiet", { href: "#/play" }, "Another game"))),
      h("aside", {},
        hint?.moves && hints(),
        review && reviewPanel(review, drawing, askReview),
        !result && token && invitations(position, token),
        scoringTable,
        news.length > 0 && h("section.panel", {}, h("h2", {}, "So far"), h("ul.news.log", { tabindex: 0 }, news.toReversed().map((event) => told(event)))),
        settings)));
    if (frame && frame.kind !== "own") bringIntoView(".scene");
  }

  await update(position);
  if (token && invitations(position, token)) bringIntoView("[name=link]");
  while (!signal.aborted && !position.result) {
    try {
      const next = await ask(`/wait?after=${position.ply}`);
      if (JSON.stringify(next) !== JSON.stringify(position)) await update(next);
    } catch (error) {
      notify(error);
      await pause(RETRY_MS);
    }
  }
}
