// In the worker: a database from a user's file, or from one of the maps that come with the page.
import { open } from "../wasm/main.mjs";
import level from "./level.txt";

/** @import { Database } from "../npm/wasm.mjs" */

const CELLS = "CREATE TABLE cells(x INTEGER, y INTEGER, cost, PRIMARY KEY (x, y)) WITHOUT ROWID";

/** Hills of costs from 1 to 9, with peaks that are walls. */
const TERRAIN = `
  WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < :side),
  hills(x, y, height) AS (
    SELECT a.i, b.i, sin(a.i / 31.0 + 2 * sin(b.i / 47.0)) + sin(b.i / 23.0 + 2 * sin(a.i / 59.0))
                     + sin((a.i + b.i) / 9.0) / 4 FROM n AS a CROSS JOIN n AS b)
  INSERT INTO cells
  SELECT x, y, iif(height > 1.55, NULL, min(9, CAST(1 + abs(height) * 5 AS INTEGER))) FROM hills`;

/** In text, # is a wall, a digit costs itself, and any other character costs 1. */
const IMPORT = `
  INSERT INTO cells SELECT x, y, CASE WHEN typeof(value) <> 'text' THEN value WHEN value = '#' THEN NULL
                                      WHEN value GLOB '[0-9]' THEN value + 0 ELSE 1 END
  FROM astar_cells(:map) ORDER BY x, y`;

const SYMBOLS = `
  SELECT group_concat(value, ' ') FROM (SELECT DISTINCT value FROM astar_cells(:map)
  WHERE typeof(value) = 'text' AND value NOT GLOB '[0-9.# ]' LIMIT 20)`;

/** @type {(bytes: Uint8Array, text: string) => boolean} */
const begins = (bytes, text) => [...text].every((letter, i) => bytes[i] === letter.charCodeAt(0));

/** The bytes of an array, or the text of a level. @param {Uint8Array} bytes */
function mapValue(bytes) {
  if (begins(bytes, "\x93NUMPY")) return bytes;
  const encoding = begins(bytes, "\xff\xfe")
    ? "utf-16le"
    : begins(bytes, "\xfe\xff")
      ? "utf-16be"
      : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.trim() === "") throw new Error("it is empty");
  if (/[\0\ufffd]/.test(text)) {
    throw new Error("it is not an SQLite database, a .npy array, or JSON or text in UTF-8");
  }
  if (/^\s*\{/.test(text)) throw new Error("it is a JSON object; save only its array of rows");
  return /^\s*\[/.test(text) || text.includes("\n") ? text : `${text}\n`;
}

/** A user's stored views and triggers are not trusted. @param {Uint8Array} [bytes] */
export const openDatabase = async (bytes) =>
  (await open(bytes)).exec("PRAGMA trusted_schema = OFF");

/**
 * @param {Uint8Array | "level" | number} from A file, the first level, or the side of some terrain.
 * @returns {Promise<{db: Database, symbols: string | null, twoValues: number | null}>} `symbols`
 *   are the characters that were taken to cost 1. `twoValues` is the only cost besides 0.
 */
export async function openMap(from) {
  const isDatabase = from instanceof Uint8Array && begins(from, "SQLite format 3\0");
  const db = await openDatabase(isDatabase ? from : undefined);
  try {
    if (isDatabase) return { db, symbols: null, twoValues: null };
    db.exec(CELLS);
    let [symbols, twoValues] = [null, null];
    if (typeof from === "number") {
      db.prepare(TERRAIN).run({ side: from });
    } else {
      const map = from === "level" ? level : mapValue(from);
      db.prepare(IMPORT).run({ map });
      if (typeof map === "string") symbols = db.prepare(SYMBOLS).pluck().get({ map });
      const costs = db.prepare("SELECT DISTINCT cost FROM cells LIMIT 3").pluck().all();
      if (costs.length === 2 && costs.includes(0)) twoValues = costs.find((cost) => cost !== 0);
    }
    // So that a painted cell costs the search only that cell, and not a reading of the table.
    db.exec("SELECT astar_track('cells')");
    return { db, symbols, twoValues };
  } catch (error) {
    db.close();
    throw error;
  }
}
