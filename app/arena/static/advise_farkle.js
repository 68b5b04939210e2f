// Following a game of Farkle at a real table: tap in a roll, and then the move that you make.
import { button, die, draw, field, h, number, range, ranking, select } from "./common.js";
import { namedDie, picture } from "./farkle.js";
import { answerBox, entries, pointsInput } from "./questions.js";
import { rulesForm } from "./rules.js";

// `dice` names those to roll, or is null for all. `faces` has what each showed, by its place.
const NEW_TURN = { turn: "", dice: null, faces: [], place: 0, isWhole: false };
const NEW_GAME = { ...NEW_TURN, score: "", opponents: [""], farkles: 0 };
const LABELS = { turn: "Turn total", score: "Your score", opponent: "Opponent’s score" };
const MOST_OPPONENTS = 7, FARKLES_FOR_PENALTY = 3, MOST_UNDOS = 30;

export function adviseFarkle(offering, signal) {
  const standings = h("div.keys"), tray = h("div.row.tray"), answer = answerBox(signal, LABELS), history = [];
  const form = rulesForm(offering, "adviser", readRules, ["Both sides’", "Mine", "The opponent’s"]);
  const [state, set] = entries("farkle", NEW_GAME, refresh);
  let rules = null, afterFarkle = null, drawnStandings = null;

  function readRules() {
    const asked = JSON.stringify(form.read());
    rules = null;
    answer.ask("rules", { game: "farkle", rules: form.read() }, (read) => {
      if (asked !== JSON.stringify(form.read())) return;
      rules = read.rules;
      set(isFromHand(state.dice ?? []) ? { place: Math.min(state.place, toRoll().length - 1) } : NEW_TURN);
    });
  }

  function hand() {
    const loaded = rules.loaded.filter(({ seat }) => !seat).flatMap(({ name, count }) => Array(count).fill(name));
    return [...Array(rules.dice - loaded.length).fill("fair"), ...loaded];
  }

  const countOf = (name, dice) => dice.filter((each) => each === name).length;
  const isFromHand = (dice) => dice.every((name) => countOf(name, dice) <= countOf(name, hand()));
  const toRoll = () => state.dice ?? (rules ? hand() : Array(6).fill("fair"));
  const tapped = () => toRoll().flatMap((name, place) => (state.faces[place] ? [[state.faces[place], name]] : []));
  const isWhole = () => state.isWhole || tapped().length === toRoll().length;

  function undoable(changes) {
    history.push(structuredClone(state));
    history.splice(0, history.length - MOST_UNDOS);
    set(changes);
  }

  function tap(face) {
    // A die that is tapped after a whole roll begins the next one.
    if (isWhole()) undoable(afterFarkle ?? { faces: [], place: 0, isWhole: false });
    const faces = Object.assign([...state.faces], { [state.place]: face }), places = [...toRoll().keys()];
    set({ faces, place: [...places.slice(state.place), ...places].find((place) => !faces[place]) ?? 0 });
  }

  function follow({ move, total, dice }, score) {
    const inTrayOrder = dice.toSorted((a, b) => hand().indexOf(a) - hand().indexOf(b));
    undoable(move.action === "bank" ? { ...NEW_TURN, score: String(score + total), farkles: 0 } : { ...NEW_TURN, turn: String(total), dice: inTrayOrder });
  }

  function show(ranked) {
    if (ranked.moves.length) {
      return [ranking(ranked, (rated) => picture({ rules }, rated), (rated) => follow(rated, ranked.score)), h("p.aside", {}, "Tap the move that you make, to carry on from it.")];
    }
    const farkles = (state.farkles + 1) % FARKLES_FOR_PENALTY, penalty = farkles ? 0 : rules.three_farkle_penalty;
    afterFarkle = { ...NEW_TURN, farkles, score: String(ranked.score - penalty) };
    return [h("p", {}, `A farkle: nothing scores.${penalty ? ` It is your third, and costs ${number(penalty)}.` : ""}`), button("end-turn", "End my turn", () => undoable(afterFarkle))];
  }

  function showStandings() {
    const { turn, score, opponents, farkles } = state, typed = (changes) => {
      drawnStandings = standingsOf({ ...state, ...changes }); // redrawing would upset a phone's keyboard
      set(changes);
    };
    const opponent = (value, place) => field(opponents.length > 1 ? `Opponent ${place + 1}` : LABELS.opponent,
      pointsInput(place ? `opponent${place + 1}` : "opponent", value, (text) => typed({ opponents: state.opponents.with(place, text) })));
    const resize = ({ target }) => set({ opponents: range(1, Number(target.value)).map((n) => state.opponents[n - 1] ?? "") });
    const numbers = (first, last) => range(first, last).map((n) => [String(n), String(n)]);
    draw(standings,
      field(LABELS.turn, pointsInput("turn", turn, (text) => typed({ turn: text }))),
      field(LABELS.score, pointsInput("score", score, (text) => typed({ score: text }))),
      opponents.map(opponent),
      field("Opponents", select("opponents", numbers(1, MOST_OPPONENTS), opponents.length, resize)),
      rules?.three_farkle_penalty > 0 && field("Farkles in a row", select("farkles", numbers(0, 2), farkles, ({ target }) => typed({ farkles: Number(target.value) }))));
  }

  const standingsOf = ({ turn, score, opponents, farkles }) => JSON.stringify([turn, score, opponents, farkles, rules?.three_farkle_penalty > 0]);

  function refresh() {
    if (drawnStandings !== standingsOf(state)) showStandings();
    [drawnStandings, afterFarkle] = [standingsOf(state), null];
    draw(tray, toRoll().map((name, place) => {
      const face = state.faces[place], clear = () => set({ faces: Object.assign([...state.faces], { [place]: null }), place, isWhole: false });
      const drawn = face ? namedDie(face, name, rules ?? { loaded: [] }) : [h("span.blank"), name !== "fair" && h("small", {}, name)];
      return button(`rolled${place}`, drawn, clear, { kind: "piece", title: face ? "Take it back" : "Fill this one next", "aria-current": !isWhole() && place === state.place });
    }));
    if (!rules) return;
    const missing = toRoll().length - tapped().length;
    if (!isWhole()) {
      const mayBeWhole = tapped().length > 0 && state.turn !== "";
      return answer.prompt(`Tap in your roll: ${missing} to go.`, mayBeWhole && button("whole-roll", `I rolled only ${tapped().length}`, () => set({ isWhole: true })));
    }
    const dice = tapped().map(([face, name]) => (rules.loaded.length ? `${face}:${name.replaceAll(" ", "-")}` : face)).join(" ");
    const [turn, score, ...opponent] = [state.turn, state.score, ...state.opponents].map((text) => text || "0");
    answer.ask("advice/farkle", { dice, turn, score, opponent, farkles: state.farkles, rules }, show);
  }

  refresh();
  readRules();
  return [
    standings,
    h("div.row.keypad", {}, range(1, 6).map((face) => button(`face${face}`, die(face), () => tap(face), { kind: "piece" }))),
    tray, answer.node,
    h("div.buttons", {},
      button("undo", "Undo", () => history.length && set(history.pop())),
      button("clear-dice", "New turn", () => undoable(NEW_TURN)),
      button("new-game", "New game", () => undoable({ ...NEW_GAME, opponents: state.opponents.map(() => "") }))),
    form.nodes,
  ];
}
