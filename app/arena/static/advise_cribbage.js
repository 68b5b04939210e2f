// What to keep from a deal, and what to play on a pile.
import { button, card, draw, field, h, ranking, select, worth } from "./common.js";
import { answerBox, checkbox, entries, pointsInput, textInput } from "./questions.js";
import { rulesForm } from "./rules.js";

const NEW_DEAL = { cards: [], hand: "", pile: "", cut: "", discards: "", played: "", opponent_played: "", go: false };
const BLANK = { ...NEW_DEAL, dealer: false, opponent: "skilled", score: "", opponent_score: "" };
const OPPONENTS = [["skilled", "As a skilled player does"], ["random", "At random"]];
const LABELS = {
  score: "Your score", opponent_score: "Their score", hand: "In my hand", pile: "The pile", cut: "The cut",
  discards: "My two discards", played: "Mine in earlier piles", opponent_played: "Theirs in earlier piles",
};
const PLACEHOLDERS = { hand: "Such as 5 6 J", pile: "Such as 4 K", cut: "Such as 7", discards: "Such as 2 9", played: "", opponent_played: "" };
const WINNING = "chance of winning", SHOWN_KEEPS = 6;

// Without suits, several choices may read the same.
const distinct = (rows, key) => rows.filter((row, place) => rows.findIndex((other) => String(other[key]) === String(row[key])) === place);

export function adviseCribbage(offering, signal) {
  const deck = h("div.deck"), keeps = answerBox(signal, LABELS), plays = answerBox(signal, LABELS);
  const form = rulesForm(offering, "adviser", refresh), [state, set] = entries("cribbage", BLANK, refresh);
  const hasScores = () => Boolean(state.score || state.opponent_score);

  function showKeeps(ranked) {
    const row = ({ keep, hand, crib, value, win_probability }) =>
      h("li", {}, h("div", {}, h("b", {}, hasScores() ? worth(win_probability, WINNING) : worth(value)), h("span.pieces", {}, keep.map(card)),
        h("small", {}, `hand ${hand.toFixed(1)} ${state.dealer ? "+" : "−"} crib ${crib.toFixed(1)}`)));
    const points = `exact means, if the opponent discards ${state.opponent === "skilled" ? "as a skilled player does" : "at random"}`;
    return [
      h("ol.ranking", {}, distinct(ranked, "keep").slice(0, SHOWN_KEEPS).map(row)),
      h("p.aside", {}, hasScores()
        ? `The four to keep, by the chance of winning against a skilled opponent. That is an estimate. The points are ${points}.`
        : `The four to keep, by points. These are ${points}. Give the scores for the chance of winning.`),
    ];
  }

  function showPlays({ moves, note }) {
    const row = ({ card: name, count, points }) => [h("span.pieces.inline", {}, card(name)), ` for a count of ${count}${points ? `, pegging ${points}` : ""}`];
    const rated = distinct(moves, "card").map((each) => ({ ...each, value: each.win_probability }));
    return moves.length ? ranking({ unit: WINNING, note, moves: rated }, row) : h("p", {}, "No card fits, so say go.");
  }

  function refresh() {
    const { cards, dealer, opponent, hand, pile, cut, discards, played, opponent_played, go } = state;
    const scores = hasScores() && { score: state.score || "0", opponent_score: state.opponent_score || "0" }, rules = form.read();
    const toggle = (name) => set({ cards: cards.includes(name) ? cards.filter((other) => other !== name) : cards.length < 6 ? [...cards, name] : [name] });
    draw(deck, [..."SHDC"].map((suit) => [..."A23456789TJQK"].map((rank) =>
      button(rank + suit, card(rank + suit), () => toggle(rank + suit), { kind: "piece", "aria-pressed": cards.includes(rank + suit) }))));
    if (cards.length < 6) keeps.prompt(`Tap your six cards: ${6 - cards.length} to go.`);
    else keeps.ask("advice/cribbage", { cards: cards.join(" "), dealer, opponent, ...scores, rules }, showKeeps);
    if (!hand) plays.prompt("Type the cards that you still hold. Suits may be left out.");
    else plays.ask("advice/cribbage/play", { hand, pile, cut: cut || null, discards, played, opponent_played, go, dealer: dealer || null, ...scores, rules }, showPlays);
  }

  const typed = ([key, placeholder]) => field(LABELS[key], textInput(key, state[key], (text) => set({ [key]: text }), { placeholder, autocapitalize: "characters" }));
  const pegging = h("div.keys");
  const showPegging = () => draw(pegging, Object.entries(PLACEHOLDERS).map(typed), field("They said go", checkbox("go", state.go, (go) => set({ go }))));

  function newDeal() {
    set(NEW_DEAL);
    showPegging();
  }

  showPegging();
  refresh();
  return [
    h("div.keys", {},
      field(LABELS.score, pointsInput("pegged", state.score, (score) => set({ score }))),
      field(LABELS.opponent_score, pointsInput("opponent-pegged", state.opponent_score, (text) => set({ opponent_score: text }))),
      field("The crib is mine", checkbox("dealer", state.dealer, (dealer) => set({ dealer })))),
    h("h3", {}, "What should I keep?"),
    field("The opponent discards", select("discarder", OPPONENTS, state.opponent, ({ target }) => set({ opponent: target.value }))),
    deck, keeps.node, button("clear-cards", "New deal", newDeal),
    h("h3", {}, "What should I play?"),
    pegging, plays.node, button("clear-pegging", "New deal", newDeal), form.nodes,
  ];
}
