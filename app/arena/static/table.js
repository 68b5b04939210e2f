// A game in progress: what all games share. Each draws its own pieces.
import { breakdown, button, callPatiently, draw, field, h, notify, number, pause, piece, ranking, remember, remembered, select, signed, title } from "./common.js";
import { drawingOf } from "./games.js";
import { gameLog } from "./log.js";
import { goToGame, notePosition } from "./my_games.js";
import { framesOf, PACES, Playback } from "./playback.js";
import { reviewPanel } from "./review.js";
import { invitations, lostSeat, onlookers } from "./sharing.js";
import { guardAgainstDoubleTaps } from "./taps.js";

const HINTS = 4, RETRY_MS = 2000;

export const table = (root, signal, id, token) =>
  followGame(root, signal, id, token).catch((error) => {
    if (error.status !== 403) throw error;
    lostSeat(root, id, token);
  });

async function followGame(root, signal, id, token) {
  const ask = (path, body) => callPatiently(`games/${encodeURIComponent(id)}${path}`, { body, token, signal });
  let position = await ask(""), hint = null, chosenHint = null, review = null, sending = false, updates = Promise.resolve();
  // What the person has tapped but not yet played. It lasts for one move.
  let picked = [];
  const drawing = await drawingOf(position.game), playback = new Playback(), coverTap = guardAgainstDoubleTaps(root);
  const { scoring } = await callPatiently("rules", { body: { game: position.game, rules: position.view.rules }, signal });
  signal.addEventListener("abort", playback.skip);
  const name = (seat) => position.seats[seat].name;

  // Positions arrive from two sides, and each has to wait for the playback of the one before.
  const update = (next) => (updates = updates.then(() => moveTo(next)).catch(notify));

  async function moveTo(next) {
    const ahead = next.revision - position.revision || next.ply - position.ply, isNews = ahead > 0;
    if (ahead < 0 || (position.result && !next.result)) return;
    const goesOn = isNews && next.revision === position.revision;
    const steps = goesOn ? (await ask(`/steps?after=${position.ply}`)).filter(({ ply }) => ply <= next.ply) : [];
    if (isNews) [picked, hint, chosenHint] = [[], null, null];
    // A count can be seen again until the person has moved.
    if (isNews && (position.moves.length || !goesOn)) playback.frames = [];
    await playback.run(framesOf(steps, position.view, position.seat, drawing), show);
    position = next;
    await log.follow(next, steps);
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
    await send("/moves", { ply: position.ply, move });
  }

  async function send(path, body) {
    if (sending) return;
    sending = true;
    coverTap();
    await ask(path, body).then(update, notify);
    sending = false;
  }

  const showAgain = () => (updates = updates.then(() => playback.run(playback.frames, show, true)).then(show));

  async function askHint() {
    const { ply, revision } = position;
    hint = "waiting";
    show();
    const answer = await ask("/hint").catch(notify);
    if (ply !== position.ply || revision !== position.revision || playback.frame) return;
    hint = answer;
    show();
    bringIntoView(".hint");
  }

  const playAgain = () => ask("/rematch", {}).then(goToGame, notify);
  const hasFriends = () => position.seats.some(({ kind }, seat) => kind === "person" && seat !== position.seat);
  const isPlaying = () => !position.result && position.seat !== null && !position.seats[position.seat].resigned;

  const bringIntoView = (selector) => root.querySelector(selector)?.scrollIntoView({ block: "nearest" });

  function status() {
    const { result, to_move, seat, forfeit, teams } = position;
    if (!result && position.seats[seat]?.resigned) return "You have resigned. The others play on.";
    if (!result && position.seats[to_move].resigned) return `${name(to_move)} has resigned, so a computer moves…`;
    if (!result) return to_move === seat ? "Your turn" : `${name(to_move)} is ${position.seats[to_move].player ? "thinking" : "to move"}…`;
    if (teams.length === 1) return `${forfeit === null ? "The end" : "Given up"}, with a score of ${number(result.scores[0])}.`;
    const winners = result.wins.flatMap((share, n) => (share ? [n] : []));
    const who = winners.map(name).join(" and "), isTie = !result.wins.includes(1);
    const verdict = isTie ? `${who} tie.` : winners.includes(seat) ? "You win!" : `${who} ${winners.length > 1 ? "win" : "wins"}.`;
    return forfeit === null ? verdict : `${name(forfeit)} forfeits. ${verdict}`;
  }

  const scores = ({ scores, rules }, active) =>
    h("ul.scores", {}, scores.map((score, seat) =>
      h(`li.seat${seat}`, { "aria-current": seat === active }, h("span", {}, name(seat)), h("b", {}, number(score)), position.seats[seat].resigned && h("small", {}, "resigned"),
        position.game === "farkle" && h("progress", { max: rules.target, value: Math.max(score, 0), "aria-label": `of ${number(rules.target)}` }))));

  const told = (event, isOnTable) =>
    h(`li.seat${event.seat}`, {},
      h("span", {}, event.seat !== null && h("b", {}, name(event.seat)), " ", drawing.told(event)),
      event.pieces.length > 0 && !isOnTable && h("span.pieces", {}, drawing.pieces(event)),
      event.points !== 0 && h("b.points", {}, signed(event.points)));
  const log = gameLog(ask, told);

  const quiet = (key, label, onclick, properties) => button(key, label, onclick, { kind: "quiet", ...properties });

  const playbackButtons = () => [
    quiet("back", "Back", playback.back, { disabled: !playback.canGoBack }), quiet("pause", playback.isPaused ? "Go on" : "Pause", playback.togglePause),
    quiet("next", "Next", playback.next), quiet("skip", "Skip all", playback.skip)];

  const actions = ({ result, seat, moves, take_back_to, has_rematch }) => [
    moves.length > 0 && quiet("hint", hint === "waiting" ? "Thinking…" : "Hint", askHint),
    take_back_to !== null && quiet("take-back", "Take back", () => send("/take-back", { ply: take_back_to })),
    playback.frames.some(({ kind }) => kind === "long") && quiet("show-again", "See the count again", showAgain),
    isPlaying() && quiet("resign", "Resign", () => confirm("Give up this game?") && send("/resign", {})),
    result && seat !== null && button("again", has_rematch && hasFriends() ? "Join the rematch" : "Play again", playAgain, { kind: "primary" }),
    result && h("a.quiet", { href: "#/play" }, "Another game")];

  const summary = ({ view, breakdown: lines, tie_break }) => [
    tie_break && h("p.tie-break", {}, tie_break),
    h("div.finals", {}, lines.map((own, seat) =>
      h(`figure.seat${seat}`, {}, h("figcaption.king", {}, name(seat)), drawing.final(view, seat), breakdown(own, view.scores[seat]))))];

  function hints() {
    const choose = (rated) => {
      chosenHint = rated;
      show();
      bringIntoView("[data-key=play-hint]");
    };
    return h("section.panel.hint", {}, h("h2", {}, "Best moves"),
      ranking({ ...hint, moves: hint.moves.slice(0, HINTS) }, (rated) => drawing.picture(position.view, rated), choose, chosenHint),
      chosenHint ? button("play-hint", "Play this move", () => play(chosenHint.move), { kind: "primary" }) : h("p.aside", {}, "Tap one to choose it. Nothing is played until you confirm."));
  }

  // These are put on the page once, so that they stay open, shut or scrolled.
  const scoringTable = scoring.length > 0 && h("details.panel", {}, h("summary", {}, "What scores"),
    h("table.breakdown", {}, scoring.map(({ text, pieces, points }) => h("tr", {}, h("th", {}, text, " ", h("span.pieces.inline", {}, pieces.map((each) => piece(each)))), h("td", {}, number(points))))));
  const settings = h("details.panel", {}, h("summary", {}, "Pace and onlookers"),
    field("Pace", select("pace", PACES, remembered("pace", 1), (event) => remember("pace", Number(event.target.value)))), onlookers(position));
  const felt = h("section.felt"), panels = h("div.contents");
  const layout = h("div.table", {}, felt, h("aside", {}, panels, scoringTable, log.node, settings));

  function show() {
    if (signal.aborted) return;
    const { frame } = playback, { news, game } = position;
    const shown = frame ? { ...position, view: frame.view, event: frame.event, moves: [], result: null } : position;
    const { moves, result, view } = shown, latest = frame?.event ?? news.at(-1);
    const pick = (next) => {
      picked = next;
      show();
    };
    document.title = `${moves.length ? "● " : ""}${title(game)} · Ludogen`;
    Object.assign(layout.dataset, { ply: position.ply, turn: frame ? "shown" : moves.length > 0 ? "yours" : "theirs" });
    if (!layout.parentNode) root.append(layout);
    draw(panels,
      hint?.moves && hints(),
      review && reviewPanel(review, drawing, askReview),
      invitations(position, (friend) => send("/new-link", { seat: friend })));
    draw(felt,
      h("div.scene", {},
        scores(view, frame ? frame.event.seat : position.to_move),
        h("ul.news.latest", { "aria-live": "polite" }, latest && told(latest, frame && drawing.drawsPieces(latest))),
        h("div.status-line", {}, frame ? playbackButtons() : h("h1.status", { role: "status" }, status()))),
      h("div.play", {}, drawing.table({ ...shown, picked, pick, play, name }), result && summary(position)),
      h("div.actions", {}, !frame && actions(position)));
    if (frame && frame.kind !== "own") bringIntoView(".scene");
  }

  await update(position);
  bringIntoView("[name=link]");
  const awaitsRematch = () => token && hasFriends() && !position.has_rematch;
  while (!signal.aborted && (!position.result || awaitsRematch())) {
    try {
      if (position.result) await pause(RETRY_MS);
      const next = await ask(`/wait?after=${position.ply}`);
      if (JSON.stringify(next) !== JSON.stringify(position)) await update(next);
    } catch (error) {
      if (error.status === 403) throw error;
      notify(error);
      await pause(RETRY_MS);
    }
  }
}
