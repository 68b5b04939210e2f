// After a game: each mistake, beside the better move.
import { button, h, reason, worth } from "./common.js";

export function reviewPanel(review, drawing, retry) {
  if (review === "waiting") return h("section.panel", {}, "Looking back over your moves…");
  if (review instanceof Error) return h("section.panel.review", {}, h("p.error", {}, `There is no review yet. ${reason(review)}`), button("review", "Try again", retry));
  const { choices, mistakes, unit, note } = review;
  if (!choices) return h("section.panel.review", {}, h("h2", {}, "None of your moves was a real choice, so there is nothing to review"));
  const mistake = ({ cost, situation, view, played, played_move, played_facts, better, better_move, better_facts }) =>
    h("li", {}, h("div", {}, h("b", {}, `−${worth(cost, unit)}`),
      h("span", {}, h("small", {}, drawing.situation(view, situation)),
        h("span.compared", {},
          h("span", {}, "You: ", drawing.picture(view, { move: played_move, text: played, facts: played_facts })),
          h("span", {}, "Better: ", drawing.picture(view, { move: better_move, text: better, facts: better_facts }))))));
  return h("section.panel.review", {}, h("h2", {}, `You found the best move in ${choices - mistakes.length} of ${choices} real choices`),
    h("p.aside", {}, `Forced moves do not count. ${mistakes.length ? `Each mistake’s cost is in ${unit}. ${note ?? ""}` : ""}`),
    h("ol.ranking", {}, mistakes.map(mistake)));
}
