// Showing what has happened one event at a time, at a pace that a person can follow.
import { remembered } from "./common.js";

const MS = { own: 400, plain: 900, notable: 1600, long: 3500 };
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
  frame = null;
  #resume = () => {};
  #waiting = [];

  async run(frames, show) {
    this.#waiting = [...frames];
    while ((this.frame = this.#waiting.shift() ?? null)) {
      show();
      let timer;
      await new Promise((resume) => {
        this.#resume = resume;
        timer = setTimeout(resume, MS[this.frame.kind] * remembered("pace", 1));
      });
      clearTimeout(timer);
    }
  }

  next = () => this.#resume();

  skip = () => {
    this.#waiting = [];
    this.#resume();
  };
}
