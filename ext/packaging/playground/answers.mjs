// From the rows of any query to what is drawn over the map. The names of the columns decide.
import { shortNumber } from "./dom.mjs";
import { LABEL_SCALE, Layer, SHAPE_SCALE, blend, eachVisible, indexIn } from "./layer.mjs";
import { addArrow, drawCross, drawMarker, drawTrail, takeFont } from "./marks.mjs";

/** @import { Surface } from "./marks.mjs" */
/** @import { Box, Cell, Palette, Result } from "./types.js" */

/**
 * @typedef {object} Answer
 * @property {(surface: Surface, moment: number) => void} draw
 * @property {number} [moments] How long it plays, if it does.
 * @property {(moment: number) => string} [counters]
 * @property {boolean} [coversCells] It marks the cells, which leaves no room to write their costs.
 */

/** @typedef {Record<string, Float64Array>} Columns */

const BANDS = 24;
const MAX_CROSSES = 20_000;
const REGION_COLOURS = [
  "#4c9be8",
  "#f2a541",
  "#b07cd8",
  "#56b870",
  "#e8677d",
  "#3fc1c0",
  "#c9c23f",
];

/** @type {(columns: Columns, row: number) => Cell} */
const cellOf = ({ x, y }, row) => [x[row], y[row]];

/** The rows' numbers, in a list for each walk. A walk begins where `clock` does not rise.
 * @param {Float64Array} clock */
function walksBy(clock) {
  /** @type {number[][]} */
  const walks = [];
  clock.forEach((time, row) =>
    time > clock[row - 1] ? walks.at(-1)?.push(row) : walks.push([row]),
  );
  return walks;
}

/** @type {(columns: Columns) => Answer} */
function paths(columns) {
  const trails = walksBy(columns.step).map((rows) => rows.map((row) => cellOf(columns, row)));
  return {
    draw: (surface) => trails.forEach((cells) => drawTrail(surface, cells, surface.palette.accent)),
  };
}

/** @type {(columns: Columns) => Answer} */
function fleet(columns) {
  const trails = walksBy(columns.time).map((rows) => rows.map((row) => cellOf(columns, row)));
  return {
    moments: trails.reduce((most, cells) => Math.max(most, cells.length - 1), 0),
    counters: (moment) => `tick ${moment}`,
    draw(surface, moment) {
      const { accent } = surface.palette;
      for (const cells of trails) drawTrail(surface, cells.slice(moment), accent, 0.45);
      trails.forEach((cells, unit) => {
        const name = String.fromCharCode("a".charCodeAt(0) + (unit % 26));
        drawMarker(surface, cells[Math.min(moment, cells.length - 1)], name, accent, 0.8);
      });
    },
  };
}

/** A search's events, replayed an expansion at a time.
 * @type {(columns: Columns, box: Box, palette: Palette) => Answer} */
function trace(columns, box, palette) {
  const { event, g, h, prev_x, prev_y } = columns;
  const expansions = [...event.keys()].filter((row) => event[row] === 1);
  const layer = new Layer(box);
  const colours = [
    blend(palette.near, palette.near, 0, 0.8),
    blend(palette.search, palette.search, 0, 0.26),
  ];
  /** For each cell, the row of its latest event, or -1. */
  const latest = new Int32Array(box.width * box.height).fill(-1);
  let [played, open] = [0, 0];
  const isOpen = (/** @type {number} */ row) => (row >= 0 && event[row] === 0 ? 1 : 0);
  /** @param {number} moment */
  function playTo(moment) {
    const end = expansions[moment] ?? event.length;
    if (end === played) return;
    if (end < played) {
      [played, open] = [0, 0];
      latest.fill(-1);
      layer.pixels.fill(0);
    }
    for (; played < end; played++) {
      const at = indexIn(box, ...cellOf(columns, played));
      if (at < 0) continue;
      open += isOpen(played) - isOpen(latest[at]);
      latest[at] = played;
      layer.pixels[at] = colours[event[played]];
    }
    layer.update();
  }
  /** The cells from one row's back to the start, by their parents. @param {number} row */
  function ancestry(row) {
    const cells = [];
    for (
      ;
      row >= 0 && cells.length < played;
      row = latest[indexIn(box, prev_x[row], prev_y[row])]
    ) {
      cells.push(cellOf(columns, row));
    }
    return cells;
  }
  return {
    moments: expansions.length,
    coversCells: true,
    counters(moment) {
      playTo(moment);
      const row = expansions[moment - 1];
      const totals =
        row === undefined ? "" : ` · g ${shortNumber(g[row])} · h ${shortNumber(h[row])}`;
      return `expanded ${moment} · open ${open}${totals}`;
    },
    draw(surface, moment) {
      const { pen, camera } = surface;
      playTo(moment);
      layer.draw(pen, camera);
      if (camera.scale >= SHAPE_SCALE) {
        pen.beginPath();
        eachVisible(camera, box, (at, px, py) => {
          const row = latest[at];
          if (row < 0) return;
          if (isOpen(row))
            pen.roundRect(
              px - 0.4 * camera.scale,
              py - 0.4 * camera.scale,
              0.8 * camera.scale,
              0.8 * camera.scale,
              camera.scale,
            );
          if (!Number.isNaN(prev_x[row]))
            addArrow(surface, cellOf(columns, row), [prev_x[row], prev_y[row]]);
        });
        pen.strokeStyle = palette.search;
        pen.lineWidth = 1.25;
        pen.stroke();
      }
      drawTrail(surface, ancestry(expansions[moment - 1] ?? -1), palette.accent);
    },
  };
}

/**
 * A number for each cell, NaN where there is none, shown by colours and where there is room by figures.
 * @param {string} kind The name of their column.
 * @param {ArrayLike<number>} values @param {Box} box @param {Palette} palette
 * @returns {Answer}
 */
function numbers(kind, values, box, palette, labelled = kind !== "seen_by") {
  const layer = new Layer(box);
  let highest = Number.MIN_VALUE;
  for (let at = 0; at < values.length; at++)
    if (values[at] > highest && values[at] < Infinity) highest = values[at];
  const bands = Array.from({ length: BANDS + 1 }, (_, band) =>
    blend(palette.near, palette.far, band / BANDS, band % 2 ? 0.5 : 0.64),
  );
  const regions = REGION_COLOURS.map((colour) => blend(colour, colour, 0, 0.42));
  const [lit, fog] = [
    blend(palette.near, palette.near, 0, 0.35),
    blend("#10141a", "#10141a", 0, 0.6),
  ];
  /** @type {(value: number) => number} */
  const colourOf =
    kind === "seen_by"
      ? (value) => (value > 0 ? lit : fog)
      : kind === "region"
        ? (value) => regions[(value - 1) % regions.length] ?? 0
        : (value) => bands[Math.floor((value / highest) * BANDS)] ?? 0;
  for (let at = 0; at < values.length; at++) layer.pixels[at] = colourOf(values[at]);
  layer.update();
  return {
    coversCells: true,
    draw(surface) {
      const { pen, camera } = surface;
      layer.draw(pen, camera);
      if (!labelled || camera.scale < LABEL_SCALE) return;
      takeFont(surface, palette.ink, camera.scale * 0.42);
      eachVisible(camera, box, (at, px, py) => {
        if (layer.pixels[at])
          pen.fillText(String(Number(values[at].toFixed(1))), px, py, camera.scale * 0.9);
      });
    },
  };
}

/** @type {(kind: string, columns: Columns, box: Box, palette: Palette) => Answer} */
function numberedRows(kind, columns, box, palette) {
  const values = new Float64Array(box.width * box.height).fill(NaN);
  const rows = new Int32Array(values.length).fill(-1);
  columns[kind].forEach((value, row) => {
    const at = indexIn(box, ...cellOf(columns, row));
    if (at >= 0) [values[at], rows[at]] = [value, row];
  });
  const { next_x, next_y } = columns;
  if (!next_x || !next_y) return numbers(kind, values, box, palette);
  const colours = numbers(kind, values, box, palette, false);
  return {
    coversCells: true,
    draw(surface) {
      const { pen, camera } = surface;
      colours.draw(surface, 0);
      if (camera.scale < SHAPE_SCALE) return;
      pen.beginPath();
      eachVisible(camera, box, (at) => {
        const row = rows[at];
        if (Number.isFinite(next_x[row]))
          addArrow(surface, cellOf(columns, row), [next_x[row], next_y[row]]);
      });
      pen.strokeStyle = palette.ink;
      pen.lineWidth = 1;
      pen.stroke();
    },
  };
}

/** Null for a result that has no place on the map.
 * @type {(result: Result, box: Box, palette: Palette) => Answer | null} */
export function answerOf(result, box, palette) {
  if (result.array) {
    const { data, shape } = result.array;
    if (shape.length !== 2 || !shape[0] || !shape[1] || typeof data[0] !== "number") return null;
    const kind =
      data instanceof Int32Array ? "region" : data instanceof Uint16Array ? "seen_by" : "";
    const values = /** @type {ArrayLike<number>} */ (data);
    // An array begins at the window's corner, and without one at (0, 0).
    const corner = shape[0] === box.height && shape[1] === box.width ? box : { left: 0, top: 0 };
    return numbers(kind, values, { ...corner, height: shape[0], width: shape[1] }, palette);
  }
  const columns = /** @type {Columns} */ (result.columns);
  const has = (/** @type {string[]} */ ...names) => names.every((name) => name in columns);
  if (!has("x", "y") || result.count === 0) return null;
  if (has("event", "g", "h", "prev_x", "prev_y")) return trace(columns, box, palette);
  if (has("unit", "time")) return fleet(columns);
  if (has("step")) return paths(columns);
  const kind = ["total_cost", "region", "seen_by"].find((name) => has(name));
  if (kind) return numberedRows(kind, columns, box, palette);
  const cells = [...columns.x.subarray(0, MAX_CROSSES).keys()].map((row) => cellOf(columns, row));
  return { draw: (surface) => cells.forEach((cell) => drawCross(surface, cell)) };
}
