// The address after # is the page, so a reload or a link loses nothing.
import { notify } from "./common.js";
import { keepPressesOverRedraws } from "./presses.js";

// Each page is called with its root, a signal that aborts when it is left, and the address's other parts.
export function route(pages, otherwise, onError = notify) {
  let leaving = new AbortController();

  async function show() {
    leaving.abort();
    leaving = new AbortController();
    const root = document.createElement("div");
    document.querySelector("main").replaceChildren(root);
    notify(null);
    try {
      const [name, ...words] = location.hash.slice(2).split("/").map(decodeURIComponent);
      await (Object.hasOwn(pages, name) ? pages[name] : otherwise)(root, leaving.signal, ...words);
    } catch (error) {
      onError(error, root);
    }
  }

  keepPressesOverRedraws();
  addEventListener("hashchange", show);
  show();
}
