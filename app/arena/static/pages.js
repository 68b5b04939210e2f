// The arena's pages, which the lab has too.
import { adviser } from "./adviser.js";
import { lobby } from "./lobby.js";
import { ratings } from "./ratings.js";
import { join } from "./sharing.js";
import { table } from "./table.js";

export const ARENA_PAGES = { play: lobby, adviser, ratings, game: table, join };
