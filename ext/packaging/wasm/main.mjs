// sqlite-astar/wasm: SQLite and astar in WebAssembly, in the manner of better-sqlite3.
// ../npm/wasm.d.mts describes the interface.
import npy from "../npm/npy.js";
import { Engine } from "./engine.mjs";
import { Statement, asBytes } from "./statement.mjs";

export const { pack, unpack } = npy;

/** SQLite's instructions between two calls of a progress handler. */
const PROGRESS_INTERVAL = 1000;

export class SqliteError extends Error {
  name = "SqliteError";

  /** @param {string} message @param {number} code */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

class Database {
  #engine;
  /** @type {import("./statement.mjs").Connection} */
  #connection;
  /** What the progress handler threw, to be thrown again once SQLite has unwound. */
  #thrown = /** @type {unknown[]} */ ([]);
  #inHandler = false;

  /** @param {Engine} engine @param {Uint8Array | undefined} bytes */
  constructor(engine, bytes) {
    const { c } = engine;
    let code = c.wasm_open(engine.out);
    const handle = engine.word(engine.out);
    try {
      if (!code && bytes?.length) code = c.wasm_restore(handle, ...engine.put(bytes));
      if (code) throw new SqliteError(engine.text(c.sqlite3_errstr(code)), code);
    } catch (error) {
      c.sqlite3_close(handle);
      throw error;
    }
    this.#engine = engine;
    this.#connection = {
      engine,
      handle,
      open: () => this.#open(),
      check: (code) => this.#check(code),
    };
  }

  get inTransaction() {
    return !this.#engine.c.sqlite3_get_autocommit(this.#open());
  }

  /** @param {string} sql */
  *statements(sql) {
    const engine = this.#engine;
    if (sql.includes("\0")) throw new RangeError("the SQL has a NUL; bind such text as a value");
    const [text, size] = engine.put(sql);
    try {
      for (let next = text; next < text + size;) {
        const { out } = engine;
        this.#check(engine.c.sqlite3_prepare_v2(this.#open(), next, -1, out, out + 4));
        const handle = engine.word(out);
        next = engine.word(out + 4);
        if (handle) yield new Statement(this.#connection, handle);
      }
    } finally {
      engine.c.sqlite3_free(text);
    }
  }

  /** @param {string} sql */
  prepare(sql) {
    const [statement, second] = this.statements(sql);
    if (statement && !second) return statement;
    throw new RangeError("prepare() takes exactly one statement; exec() takes any number");
  }

  /** @param {string} sql */
  exec(sql) {
    for (const statement of this.statements(sql)) {
      try {
        statement.run();
      } finally {
        statement.finalize();
      }
    }
    return this;
  }

  /** @type {import("../npm/wasm.mjs").Database["transaction"]} */
  transaction(body) {
    return (...values) => {
      const outermost = !this.inTransaction;
      this.exec("SAVEPOINT js");
      try {
        const result = body(...values);
        if (result instanceof Promise) throw new TypeError("a transaction's body cannot be async");
        this.exec("RELEASE js");
        return result;
      } catch (error) {
        if (this.inTransaction) this.exec(outermost ? "ROLLBACK" : "ROLLBACK TO js; RELEASE js");
        throw error;
      }
    };
  }

  /** @param {(() => unknown) | null} handler */
  progress(handler) {
    const handle = this.#open();
    this.#engine.c.wasm_watch(handle, handler ? PROGRESS_INTERVAL : 0);
    this.#engine.watchers.set(handle, () => {
      try {
        this.#inHandler = true;
        return Boolean(handler?.());
      } catch (error) {
        this.#thrown = [error];
        return true;
      } finally {
        this.#inHandler = false;
      }
    });
    return this;
  }

  serialize() {
    const engine = this.#engine;
    const at = engine.c.sqlite3_serialize(this.#open(), 0, engine.out, 0);
    const size = engine.word(engine.out);
    if (!at && size) throw new RangeError("no room for a copy of the database");
    const bytes = engine.bytes.slice(at, at + size);
    engine.c.sqlite3_free(at);
    return bytes;
  }

  close() {
    if (!this.#connection.handle) return;
    const { c } = this.#engine;
    const handle = this.#open();
    for (let statement; (statement = c.sqlite3_next_stmt(handle, 0));) {
      c.sqlite3_finalize(statement);
    }
    this.#check(c.sqlite3_close(handle));
    this.#engine.watchers.delete(handle);
    this.#connection.handle = 0;
  }

  #open() {
    if (!this.#connection.handle) throw new TypeError("the database is closed; open it again");
    if (this.#inHandler) throw new TypeError("a progress handler cannot use its database");
    return this.#connection.handle;
  }

  /** @param {number} code */
  #check(code) {
    if (!code) return;
    if (this.#thrown.length) throw this.#thrown.pop();
    const message = this.#engine.c.sqlite3_errmsg(this.#connection.handle);
    throw new SqliteError(this.#engine.text(message), code);
  }
}

/** One module serves every database. @type {Promise<Engine> | undefined} */
let started;

/** @type {typeof import("../npm/wasm.mjs").open} */
export async function open(file) {
  const bytes = asBytes(file);
  if (file !== undefined && !bytes) {
    throw new TypeError("open() takes the bytes of a database file, or nothing for a new one");
  }
  started ??= new Engine().start();
  return new Database(await started, bytes);
}
