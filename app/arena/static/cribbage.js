// Cards, and a pegboard.
import { button, card, h, range, withSuits } from "./common.js";

const STREET = 30;
const pips = (name) => Math.min("A23456789TJQK".indexOf(name[0]) + 1, 10);

function pegboard({ scores, rules }) {
  const streets = Math.max(Math.ceil((rules.target - 1) / STREET), 1);
  const at = (hole, seat) => {
    const street = Math.min(Math.floor(Math.max(hole - 1, 0) / STREET), streets - 1), step = hole - street * STREET;
    const along = 12 + step * 10 + 4 * Math.ceil(step / 5);
    return { cx: street % 2 ? 368 - along : along, cy: 12 + street * 27 + seat * 10 };
  };
  return h("svg.pegboard", { viewBox: `0 0 368 ${streets * 27 + 7}`, role: "img", "aria-label": `Pegs at ${scores.join(" and ")}` },
    h("rect", { width: "100%", height: "100%", rx: 8 }),
    scores.map((score, seat) => [
      range(1, rules.target).map((hole) => h(`circle.${hole <= score ? `seat${seat}` : "hole"}`, { ...at(hole, seat), r: 2 })),
      h(`circle.peg.seat${seat}`, { ...at(score, seat), r: 4.8 }),
    ]));
}

const RANKS = "A23456789TJQK";
const inOrder = (cards) => cards.toSorted((a, b) => RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]) || a.localeCompare(b));
const isCount = ({ kind }) => ["hand", "crib"].includes(kind);
const cutCard = (name) => h("figure.cut", {}, card(name), h("figcaption", {}, "Cut"));

// The server's view comes after a pile is cleared or a new hand is dealt. This is the one before that.
function during({ before, after, events, event }) {
  const [{ seat, kind, pieces: [played] }] = events;
  if (!before || kind !== "play" || event.kind === "deal") return after;
  return {
    ...before,
    pile: [...before.pile, played],
    hand: before.hand.filter((each) => each !== played),
    held: before.held.map((count, owner) => count - (owner === seat)),
    played: before.played.map((cards, owner) => (owner === seat ? [...cards, played] : cards)),
  };
}

function counting({ seat, kind, pieces }, name) {
  return [
    h("h2", {}, `${name(seat)}’s ${kind}`),
    h("div.row.count", {}, pieces.slice(0, -1).map(card), cutCard(pieces.at(-1))),
  ];
}

function table({ view, moves, picked, pick, play, seat, name, result, event }) {
  if (result) return pegboard(view);
  if (event && isCount(event)) return [pegboard(view), counting(event, name)];
  const other = 1 - (seat ?? 0), discarding = view.cut === null;
  const toggle = (own) => pick(picked.includes(own) ? picked.filter((each) => each !== own) : [...picked.slice(-1), own]);
  // A card that has been played leaves its gap, so that a second tap cannot land on another.
  const hand = inOrder([...view.hand, ...(view.played[seat] ?? [])]).map((own) => (!view.hand.includes(own) ? h("span.card.gap") :
    button(own, card(own), () => (discarding ? toggle(own) : play({ cards: [own] })), {
      kind: "piece", "aria-pressed": discarding ? picked.includes(own) : null, disabled: !moves.some(({ move }) => move.cards.includes(own)),
    })));
  const crib = view.dealer === seat ? "your crib" : `${name(view.dealer)}’s crib`;
  return [
    pegboard(view),
    h("div.row.small", {}, range(1, view.held[other]).map(() => card(null))),
    !discarding && h("div.pile", {},
      cutCard(view.cut),
      h("div.fan", {}, view.pile.map(card)),
      h("p.stake", {}, h("b", {}, view.pile.map(pips).reduce((a, b) => a + b, 0)), " count")),
    h("div.row.hand", {}, hand),
    h("p", {}, !moves.length ? `It is ${crib}.` : discarding ? `Tap two cards for ${crib}.` : `Tap a card to play it. It is ${crib}.`),
    moves.length > 0 && discarding && h("div.actions", {}, button("discard", "Discard", () => play({ cards: picked }), { kind: "primary", disabled: picked.length < 2 })),
  ];
}

export const cribbage = { table, during, words: withSuits, pieces: ({ pieces }) => pieces.map(card), isNotable: ({ kind }) => kind === "go", isLong: isCount, drawsPieces: isCount };
