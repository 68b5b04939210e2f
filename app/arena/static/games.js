// How each game is drawn. Only `table` and `words` are needed.
//   table(shown)               its pieces, for a position or during one of its events
//   words(text), piece(name)   the server's words with their pieces drawn
//   picture(view, move, text)  a move in a hint or a review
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
  const picture = (_, __, text) => own.words(own === simple ? text : title(text));
  return { picture, during: ({ after }) => after, isNotable: no, isLong: no, drawsPieces: no, ...own };
}
