// In the worker: running the user's SQL, and reading a map for the page to draw.
import { unpack } from "../wasm/main.mjs";
import { quoted, windowOf } from "./sql.mjs";

/** @import { Database, Statement, Value } from "../npm/wasm.mjs" */
/** @import { Box, Cell, Picture, Result, Source } from "./types.js" */

const LISTED_ROWS = 100;
const LISTED_CHARACTERS = 20_000;
const MAX_ROWS = 5_000_000;
const MAX_SIDE = 4096;
const DRAWN_COLUMNS =
  /^(x|y|step|unit|time|stop|event|g|h|(prev|next)_[xy]|total_cost|region|seen_by)$/;

/** @type {(value: Value) => Value} */
const abridged = (value) =>
  value instanceof Uint8Array
    ? `(${value.length} bytes)`
    : typeof value === "string"
      ? value.slice(0, LISTED_CHARACTERS)
      : value;

/** A trace's events are the only text that is drawn. @type {(value: Value) => number} */
const drawable = (value) =>
  typeof value === "number" ? value : value === "expand" ? 1 : value === "open" ? 0 : NaN;

/** @type {(value: Value) => Result["array"]} */
function arrayIn(value) {
  try {
    return value instanceof Uint8Array ? unpack(value) : null;
  } catch {
    return null; // Any other blob is only listed.
  }
}

/** @param {Statement<Value[]>} statement @returns {Result} */
function fetchAll(statement) {
  const begun = performance.now();
  const names = statement.columns().map((column) => column.name);
  const drawn = names.flatMap((name, at) =>
    DRAWN_COLUMNS.test(name) ? [{ name, at, values: /** @type {number[]} */ ([]) }] : [],
  );
  const head = [];
  let count = 0;
  let array = null;
  for (const row of statement.raw().iterate()) {
    if (++count > MAX_ROWS) throw new Error(`there are over ${MAX_ROWS} rows; add a LIMIT`);
    if (count <= LISTED_ROWS) head.push(row.map(abridged));
    array = count === 1 && row.length === 1 ? arrayIn(row[0]) : null;
    for (const { at, values } of drawn) values.push(drawable(row[at]));
  }
  const milliseconds = performance.now() - begun;
  const columns = Object.fromEntries(drawn.map((d) => [d.name, Float64Array.from(d.values)]));
  return { names, count, head, columns, array, milliseconds };
}

/**
 * Runs a script, and gives the result of its last statement.
 * @param {Database} db @param {string} sql
 * @param {() => void} onWrite Called before each statement that is not a query.
 */
export function runScript(db, sql, onWrite) {
  let result = null;
  for (const statement of db.statements(sql)) {
    try {
      if (!statement.readonly || statement.columns().length === 0) onWrite();
      result = fetchAll(statement);
    } finally {
      statement.finalize();
    }
  }
  return result;
}

/** Each table and view with its columns. @param {Database} db @returns {[string, string[]][]} */
export function listTables(db) {
  const names = db.prepare(String.raw`
    SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')
      AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name NOT GLOB 'astar_log_*'
      AND name NOT GLOB 'astar_stored_*' ORDER BY name`);
  return names
    .pluck()
    .all()
    .map((name) => {
      try {
        const columns = db.prepare(`PRAGMA main.table_xinfo(${quoted(name)})`).all();
        return [name, columns.map((column) => column.name)];
      } catch {
        return [name, []]; // It needs a module that is not here. Choosing it shows SQLite's error.
      }
    });
}

/**
 * Cells of the largest region, spread over the map: two far apart, and then four more.
 * @param {Int32Array} regions @param {Box} box @returns {Cell[]}
 */
function spotsIn(regions, { left, top, width, height }) {
  const sizes = new Uint32Array(regions.reduce((most, region) => Math.max(most, region), 0) + 1);
  for (const region of regions) if (region) sizes[region]++;
  const largest = sizes.reduce((best, size, region) => (size > sizes[best] ? region : best), 0);
  const aims = [
    [0.1, 0.1],
    [0.9, 0.9],
    [0.9, 0.15],
    [0.12, 0.85],
    [0.5, 0.25],
    [0.55, 0.75],
  ];
  /** @type {number[]} */
  const taken = [];
  for (const [across, down] of aims) {
    let [best, least] = [taken[0] ?? 0, Infinity];
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const gap = Math.abs(x - across * width) + Math.abs(y - down * height);
        if (gap < least && regions[at] === largest && !taken.includes(at))
          [best, least] = [at, gap];
      }
    }
    taken.push(best);
  }
  return taken.map((at) => [left + (at % width), top + Math.floor(at / width)]);
}

/** Walls are what astar says they are, and shades come from the stored values.
 * @param {Database} db @param {Source} source @returns {Picture} */
export function readPicture(db, { table, reading }) {
  const { where, blocks } = reading;
  // astar_cells lists a column, so where every cell has one cost it is given any.
  const oneCost = typeof reading.columns?.cost === "number";
  const columns = oneCost ? { ...reading.columns, cost: reading.columns.x } : reading.columns;
  const stored = JSON.stringify({ columns, where, blocks, window: reading.window });
  const [left, top, right, bottom] = db
    .prepare("SELECT min(x), min(y), max(x), max(y) FROM astar_cells(?, ?)")
    .raw()
    .get(table, stored);
  if (left === null) throw new Error(`${table} has no cells; choose another table`);
  if (typeof (left + top + right + bottom) !== "number") {
    throw new Error(`${table} has coordinates too large to draw; shift them in a view`);
  }
  const [width, height] = [right - left + 1, bottom - top + 1].map((n) => Math.min(n, MAX_SIDE));
  const box = { left, top, width, height };
  const window = windowOf(box);
  const arrays = db
    .prepare(
      `
    SELECT astar_regions_array(:table, :reading), astar_array(x, y, coalesce(
      CASE WHEN :costs IS NULL THEN CAST(value AS REAL)
           ELSE (SELECT atom FROM json_each(:costs) WHERE key = CAST(cell.value AS TEXT)) END, 1),
      :array)
    FROM astar_cells(:table, :stored) AS cell`,
    )
    .raw()
    .get({
      table,
      reading: JSON.stringify({ ...reading, window }),
      stored: JSON.stringify({ columns, where, blocks, window }),
      costs: typeof reading.costs === "object" ? JSON.stringify(reading.costs) : null,
      array: JSON.stringify({ window, type: "f4" }),
    });
  const regions = /** @type {Int32Array} */ (unpack(arrays[0])?.data);
  const costs = /** @type {Float32Array} */ (unpack(arrays[1])?.data);
  if (oneCost) costs.fill(reading.columns.cost);
  for (let at = 0; at < costs.length; at++) costs[at] = regions[at] ? costs[at] || 0 : NaN;
  const cropped = left + width <= right || top + height <= bottom;
  return { ...box, costs, spots: spotsIn(regions, box), cropped };
}

/** @param {Database} db @param {Source} source @param {Cell[]} cells @param {number | null} cost */
export function paint(db, { table, reading }, cells, cost) {
  const { x = "x", y = "y", cost: column = "cost" } = reading.columns ?? {};
  if (reading.blocks || reading.costs || reading.where || typeof column !== "string") {
    throw new Error(
      'a map under "blocks", "costs", "where" or one cost cannot be painted; use SQL',
    );
  }
  const [t, cx, cy, c] = [table, x, y, column].map(quoted);
  const update = db.prepare(`UPDATE ${t} SET ${c} = ? WHERE ${cx} = ? AND ${cy} = ?`);
  const insert = db.prepare(`INSERT INTO ${t}(${c}, ${cx}, ${cy}) VALUES (?, ?, ?)`);
  db.transaction(() => {
    for (const cell of cells) if (!update.run(cost, cell).changes) insert.run(cost, cell);
  })();
}
