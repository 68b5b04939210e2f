// How each game is drawn. Only `table` and `words` are needed.
//   table(shown)               its pieces, for a position or during one of its events
//   words(text)                the server's words, with any cards or dominoes in them drawn
//   told, pieces (event)       an event in words, and the pieces that it shows
//   picture(view, option)      a move in a hint or a review
//   situation(view, text)      the position of a mistake
//   final(view, seat)          what stands above a seat's points at the end
//   during(step)               the view while an event is shown, if not the one after its move
//   isNotable, isLong, drawsPieces (event)   whether it needs time, more time, and is on the table
import { title } from "./common.js";
import { cribbage } from "./cribbage.js";
import { farkle } from "./farkle.js";
import { kingdomino } from "./kingdomino.js";
import { simple } from "./simple.js";

const BUILT_IN = new Map(Object.entries({ farkle, cribbage, kingdomino }));

export async function drawingOf(game) {
  const own = BUILT_IN.get(game) ?? simple, no = () => false;
  await own.load?.();
  const inWords = {
    told: ({ text }) => own.words(text),
    pieces: ({ pieces }) => pieces.map((each) => ` ${each}`),
    picture: (_, { text }) => own.words(own === simple ? text : title(text)),
    situation: (_, text) => own.words(text),
  };
  return { ...inWords, during: ({ after }) => after, final: no, isNotable: no, isLong: no, drawsPieces: no, ...own };
}
