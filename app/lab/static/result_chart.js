// A chart of any query's result, with the columns that the user picks.
import { draw, field, h, notify, select } from "../common.js";
import { chart } from "./charts.js";
import { isPhone, shown } from "./widgets.js";

const MARKS = ["line", "point", "bar"], NONE = "", PADDING = 26;
const MAX_COLOURS = 12;

const distinct = (rows, ...places) => new Set(rows.map((row) => JSON.stringify(places.map((place) => row[place])))).size;

function firstChoice({ columns, numeric, rows }, axes) {
  const asked = axes.map((name) => columns.indexOf(name)), places = columns.map((_, place) => place);
  if (asked.length && !asked.includes(-1)) return { x: asked[0], y: asked[1], colour: asked[2] ?? NONE };
  const x = Math.max(columns.findIndex((name) => ["generation", "round"].includes(name)), 0);
  const measures = places.filter((place) => numeric[place] && place !== x);
  const y = measures.find((place) => rows.some((row) => !Number.isInteger(row[place] ?? 0))) ?? measures[0] ?? x;
  const isGrouping = (place) => !numeric[place] && place !== x && distinct(rows, place) <= MAX_COLOURS;
  const groupings = places.filter(isGrouping);
  return { x, y, colour: groupings.find((place) => distinct(rows, place) > 1) ?? groupings[0] ?? NONE };
}

// Returns a panel, or nothing if there are no numbers to draw. `picked` keeps the user's choices, by name, for the next result.
export async function resultChart(table, { axes, picked, style, width, signal }) {
  const { columns, numeric, rows } = table, holder = h("div");
  if (!rows.length || !numeric.includes(true)) return null;
  const choice = firstChoice(table, axes);
  for (const key of ["x", "y", "colour"]) {
    if (picked[key] === NONE || columns.includes(picked[key])) choice[key] = picked[key] && columns.indexOf(picked[key]);
  }
  // Rows that differ in any text are on different lines, however many colours that would take.
  const texts = () => columns.map((_, place) => place).filter((place) => !numeric[place] && place !== choice.x);
  const isOneEach = (...places) => distinct(rows, choice.x, ...places) === rows.length;
  const isInTime = ["generation", "round", "spent"].includes(columns[choice.x]);
  choice.mark = picked.mark ?? (!numeric[choice.x] && isOneEach(choice.colour) ? "bar" : isInTime && isOneEach(choice.colour, ...texts()) ? "line" : "point");

  async function redraw() {
    // The fields are named x, y and color, since Vega would read a dot in a column's name as a path.
    const channels = Object.entries({ x: choice.x, y: choice.y, color: choice.colour }).filter(([, place]) => place !== NONE);
    const drawn = (value, place) => (!numeric[place] ? shown(value) : Number.isFinite(Number(value ?? NaN)) ? Number(value) : null);
    const lineOf = isOneEach(choice.colour) ? [] : texts();
    const values = rows.map((row) => ({
      ...Object.fromEntries(channels.map(([key, place]) => [key, drawn(row[place], place)])),
      line: lineOf.map((place) => shown(row[place])).join(", "),
    }));
    const encoding = Object.fromEntries(channels.map(([key, place]) => [key, {
      field: key, title: columns[place],
      ...(numeric[place] ? { type: "quantitative", stack: null, scale: { zero: choice.mark === "bar" && key === "y" } } : { type: "nominal", sort: null }),
    }]));
    if (choice.mark === "line" && lineOf.length) encoding.detail = { field: "line" };
    const sharesPlaces = choice.mark === "bar" && encoding.color?.type === "nominal" && !isOneEach();
    if (sharesPlaces) Object.assign(encoding, { x: { ...encoding.x, type: "ordinal", scale: {} }, xOffset: { field: "color", sort: null } });
    const spec = {
      data: { values }, mark: { type: choice.mark, tooltip: true }, encoding,
      config: { ...style, legend: { ...style.legend, orient: isPhone() ? "bottom" : "right", direction: "vertical" } },
      width: width - PADDING, height: 260, autosize: { type: "fit-x", contains: "padding" },
    };
    draw(holder, await chart({ spec }, signal));
  }

  const named = columns.map((name, place) => [String(place), name]);
  const picker = (label, key, options) => field(label, select(key, options, choice[key], ({ target }) => {
    choice[key] = key === "mark" || target.value === NONE ? target.value : Number(target.value);
    picked[key] = columns[choice[key]] ?? target.value;
    redraw().catch(notify);
  }));
  await redraw();
  return h("section.panel", {},
    h("div.keys", {}, picker("Chart", "mark", MARKS.map((mark) => [mark, mark])), picker("Across", "x", named), picker("Up", "y", named),
      picker("Colour", "colour", [[NONE, "none"], ...named])),
    holder);
}
