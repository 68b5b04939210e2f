// Finished tournaments: ratings with their intervals, and who beat whom.
import { call, draw, h, number, title } from "./common.js";

const percent = (share) => `${Math.round(100 * share)}%`;

function standings({ run, game, rules, ratings, win_matrix, notes }) {
  const low = Math.min(...ratings.map((row) => row.low)), span = Math.max(...ratings.map((row) => row.high)) - low || 1;
  const bar = (row) => h("span.interval", { style: `margin-left: ${(100 * (row.low - low)) / span}%; width: ${(100 * (row.high - row.low)) / span}%` });
  const against = (share) => h("td", { style: share !== null && `background: hsl(${share > 0.5 ? 205 : 30} 80% 55% / ${Math.abs(share - 0.5)})` }, share === null ? "" : percent(share));
  const headings = (names) => h("tr", {}, names.map((name) => h("th", {}, name)));
  return h("section.panel.standings", {}, h("h2", {}, `${title(game)}: ${run}`),
    h("p.aside", {}, `Rules: ${rules}. Each played ${number(ratings[0].games)} games.`),
    h("table.ratings", {}, headings(["Player", "Rating", "95% interval"]),
      ratings.map((row, place) => h("tr", {}, h("th", {}, `${place + 1}. ${row.player}`), h("td", {}, h("b", {}, Math.round(row.rating) + 0)),
        h("td.bar", {}, `${Math.round(row.low) + 0} to ${Math.round(row.high) + 0}`, bar(row))))),
    h("h3", {}, "How often each beat each other, by their places"),
    h("div.scroll", { tabindex: 0 }, h("table.matrix", {}, headings(["", ...ratings.map((_, place) => `v ${place + 1}`)]),
      win_matrix.map((shares, place) => h("tr", {}, h("th", {}, `${place + 1}.`), shares.map(against))))),
    notes.map((note) => h("p.aside", {}, note)),
    ratings.filter((row) => row.forfeits).map((row) =>
      h("p.error", {}, `${row.player} forfeited ${number(row.forfeits)} of its ${number(row.games)} games, which count as losses.${row.forfeits === row.games ? " It may never have joined." : ""}`)));
}

export async function ratings(root, signal) {
  const tournaments = await call("tournaments", { signal });
  draw(root, h("h1", {}, "Ratings"),
    tournaments.length ? h("p.aside", {}, "A player whose rating is 100 higher wins 64% of games.")
      : h("p", {}, "There is no tournament yet. Try ", h("code", {}, "ludogen tournament farkle naive evolved perfect")),
    tournaments.map(standings));
}
