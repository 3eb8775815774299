// The worker that owns the database, so that no query can freeze the page.
import { openDatabase, openMap } from "./maps.mjs";
import { listTables, paint, readPicture, runScript } from "./queries.mjs";

/** @import { Cell, OptionRow, Source } from "./types.js" */

/** @type {import("../npm/wasm.mjs").Database} */
let db;
/** Whether the request under way has changed the database, painting aside. */
let changed = false;

const requests = {
  /** The old database stays if the new one cannot be opened. @param {Parameters<openMap>[0]} from */
  async open(from) {
    const { db: opened, ...facts } = await openMap(from);
    db?.close();
    db = opened;
    changed = true;
    return facts;
  },
  /** @param {Uint8Array} checkpoint */
  async restore(checkpoint) {
    db = await openDatabase(checkpoint);
  },
  /** @returns {OptionRow[]} */
  options: () => db.prepare("SELECT * FROM astar_options").all(),
  tables: () => listTables(db),
  picture: (/** @type {Source} */ source) => readPicture(db, source),
  /** @type {(source: Source, cells: Cell[], cost: number | null) => void} */
  paint: (source, cells, cost) => paint(db, source, cells, cost),
  save: () => db.serialize(),
  /** A script may write and then fail, so its error comes as a value. @param {string} sql */
  run(sql) {
    try {
      return { result: runScript(db, sql, () => (changed = true)), wrote: changed, error: "" };
    } catch (error) {
      return { result: null, wrote: changed, error: /** @type {Error} */ (error).message };
    }
  },
};

/** @typedef {typeof requests} Requests */

let queue = Promise.resolve();
onmessage = ({ data }) => {
  queue = queue.then(async () => {
    changed = false;
    try {
      const request = /** @type {Function} */ (requests[/** @type {keyof Requests} */ (data.name)]);
      const value = await request(...data.values);
      const checkpoint = changed ? db.serialize() : undefined;
      postMessage({ value, checkpoint }, { transfer: checkpoint ? [checkpoint.buffer] : [] });
    } catch (error) {
      postMessage({ error: /** @type {Error} */ (error).message });
    }
  });
};
