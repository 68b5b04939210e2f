// The address after # is the page, and holds a seat's token, so a reload or a link loses nothing.
import { adviser } from "./adviser.js";
import { notify } from "./common.js";
import { lobby } from "./lobby.js";
import { ratings } from "./ratings.js";
import { table } from "./table.js";

let leaving = new AbortController();

function route() {
  leaving.abort();
  leaving = new AbortController();
  const [name, ...words] = location.hash.slice(2).split("/");
  const root = document.createElement("div");
  document.querySelector("main").replaceChildren(root);
  notify(null);
  const page = new Map([["adviser", adviser], ["ratings", ratings], ["game", table]]).get(name) ?? lobby;
  page(root, leaving.signal, ...words).catch(notify);
}

addEventListener("hashchange", route);
route();
