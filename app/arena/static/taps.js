// A tap may redraw or scroll the page, so the second half of a double tap would land on whatever
// has come under the finger. A small cover over that spot takes it instead.
import { h } from "./common.js";

const DOUBLE_TAP_MS = 500;

// Covers every touch of a button. The function that it returns covers the last click of a mouse too.
export function guardAgainstDoubleTaps(root) {
  let last = null;

  function cover() {
    if (!last) return;
    const spot = h("div.tap-cover", { style: `left: ${last.clientX}px; top: ${last.clientY}px` });
    document.body.append(spot);
    setTimeout(() => spot.remove(), DOUBLE_TAP_MS);
    last = null;
  }

  function note(event) {
    const isFromKeyboard = event.detail === 0;
    last = isFromKeyboard || !event.target.closest("button") ? null : event;
    if (event.pointerType === "touch") cover();
  }

  root.addEventListener("click", note, { capture: true });
  return cover;
}
