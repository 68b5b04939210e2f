// Showing what has happened one event at a time, at a pace that a person can follow.
import { remembered } from "./common.js";

const MS = { own: 400, plain: 900, notable: 1600, long: 2500 }, MS_PER_LETTER = 50;
const msFor = ({ kind, event }) => MS[kind] + (kind === "long" ? MS_PER_LETTER * event.text.length : 0);
export const PACES = [["2", "Slow"], ["1", "Normal"], ["0.4", "Quick"]];

// Each frame is an event, the view and the scores as they then stood, and how long it stays.
export function framesOf(steps, start, seat, drawing) {
  const frames = steps.flatMap(({ events, view: after }, place) => {
    const before = place ? steps[place - 1].view : start;
    let scores = (before ?? after).scores;
    return events.map((event, index) => {
      scores = index === events.length - 1 ? after.scores : scores.map((score, owner) => score + (owner === event.seat ? event.points : 0));
      const kind = drawing.isLong(event) ? "long" : event.points || drawing.isNotable(event) ? "notable" : event.seat === seat ? "own" : "plain";
      return { event, kind, view: { ...drawing.during({ before, after, events, event }), scores } };
    });
  });
  // The table goes on showing the last event, so an ordinary one need not hold up play.
  return ["own", "plain"].includes(frames.at(-1)?.kind) ? frames.slice(0, -1) : frames;
}

export class Playback {
  frames = [];
  isPaused = false;
  #place = 0;
  #resume = () => {};

  get frame() {
    return this.frames[this.#place] ?? null;
  }

  get canGoBack() {
    return this.#place > 0;
  }

  // The frames are kept, to be shown again.
  async run(frames, show, isPaused = false) {
    if (!frames.length) return;
    [this.frames, this.#place, this.isPaused] = [frames, 0, isPaused];
    while (this.frame) {
      show();
      let timer;
      await new Promise((resume) => {
        this.#resume = resume;
        if (!this.isPaused) timer = setTimeout(this.next, msFor(this.frame) * remembered("pace", 1));
      });
      clearTimeout(timer);
    }
  }

  #goTo(place, isPaused = this.isPaused) {
    [this.#place, this.isPaused] = [place, isPaused];
    this.#resume();
  }

  next = () => this.#goTo(this.#place + 1);
  back = () => this.#goTo(this.#place - 1, true);
  togglePause = () => this.#goTo(this.#place, !this.isPaused);
  skip = () => this.#goTo(this.frames.length);
}
