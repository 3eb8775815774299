// A prepared statement: binding values, and fetching rows.

/** @import { Engine } from "./engine.mjs" */

const [ROW, DONE] = [100, 101];
const [INTEGER, REAL, TEXT, BLOB] = [1, 2, 3, 4];
const TRANSIENT = -1;

/**
 * What a statement shares with its database.
 * @typedef {object} Connection
 * @property {Engine} engine
 * @property {number} handle It is 0 once the database is closed.
 * @property {() => number} open The handle. Throws if the database cannot be used now.
 * @property {(code: number) => void} check Throws the error that a result code stands for.
 */

/** Finalizes the statements that a program has let go. */
const abandoned = new FinalizationRegistry((/** @type {() => void} */ finalize) => finalize());

/** @type {(connection: Connection, handle: number) => () => void} */
const finalizer = (connection, handle) => () =>
  void (connection.handle && connection.engine.c.sqlite3_finalize(handle));

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isNamed = (value) =>
  typeof value === "object" &&
  value !== null &&
  !ArrayBuffer.isView(value) &&
  !(value instanceof ArrayBuffer) &&
  !(value instanceof Date);

export class Statement {
  #connection;
  #handle;
  #c;
  /** @type {"object" | "raw" | "pluck"} */
  #shape = "object";
  #busy = false;

  /** @param {Connection} connection @param {number} handle */
  constructor(connection, handle) {
    this.#connection = connection;
    this.#handle = handle;
    this.#c = connection.engine.c;
    abandoned.register(this, finalizer(connection, handle), this);
  }

  get readonly() {
    return this.#c.sqlite3_stmt_readonly(this.#open()) !== 0;
  }

  raw(on = true) {
    this.#shape = on ? "raw" : "object";
    return this;
  }

  pluck(on = true) {
    this.#shape = on ? "pluck" : "object";
    return this;
  }

  columns() {
    return Array.from({ length: this.#c.sqlite3_column_count(this.#open()) }, (_, i) => ({
      name: this.#connection.engine.text(this.#c.sqlite3_column_name(this.#handle, i)),
    }));
  }

  /** @param {unknown[]} parameters */
  *iterate(...parameters) {
    const handle = this.#open();
    if (this.#busy) throw new TypeError("the statement is still being iterated; finish that first");
    this.#bindAll(parameters.flat());
    this.#busy = true;
    try {
      /** @type {string[] | undefined} */
      let names;
      for (let code; (code = this.#c.sqlite3_step(this.#open())) !== DONE;) {
        if (code !== ROW) this.#connection.check(code);
        // Only after the first step, which prepares the statement again if the schema has changed.
        names ??= this.columns().map((column) => column.name);
        yield this.#row(names);
      }
    } finally {
      this.#busy = false;
      if (this.#handle && this.#connection.handle) this.#c.sqlite3_reset(handle);
    }
  }

  /** @param {unknown[]} parameters */
  all(...parameters) {
    return Array.from(this.iterate(...parameters));
  }

  /** @param {unknown[]} parameters */
  get(...parameters) {
    // A statement that writes runs to its end, where its commit may yet fail.
    const [first] = this.readonly ? this.iterate(...parameters) : this.all(...parameters);
    return first;
  }

  /** @param {unknown[]} parameters */
  run(...parameters) {
    const db = this.#connection.open();
    const before = this.#c.sqlite3_total_changes(db);
    for (const rows = this.iterate(...parameters); !rows.next().done;);
    return {
      changes: this.#c.sqlite3_total_changes(db) === before ? 0 : this.#c.sqlite3_changes(db),
      lastInsertRowid: narrowed(this.#c.sqlite3_last_insert_rowid(db)),
    };
  }

  finalize() {
    if (this.#connection.handle) this.#connection.open();
    if (this.#handle) finalizer(this.#connection, this.#handle)();
    abandoned.unregister(this);
    this.#handle = 0;
  }

  #open() {
    this.#connection.open();
    if (!this.#handle) throw new TypeError("the statement is finalized; prepare it again");
    return this.#handle;
  }

  /** @param {unknown[]} given */
  #bindAll(given) {
    const named = given.find(isNamed);
    const listed = given.filter((value) => value !== named || named === undefined);
    const count = this.#c.sqlite3_bind_parameter_count(this.#handle);
    let used = 0;
    for (let i = 1; i <= count; i++) {
      const at = this.#c.sqlite3_bind_parameter_name(this.#handle, i);
      const name = at ? this.#connection.engine.text(at) : "?";
      const value = name[0] === "?" ? listed[used++] : named?.[name.slice(1)];
      this.#connection.check(this.#bind(i, value, name === "?" ? `number ${i}` : name));
    }
    if (used < listed.length) {
      throw new RangeError(`${listed.length} values were given for ${used} parameters`);
    }
  }

  /** @param {number} i @param {unknown} value @param {string} name @returns {number} */
  #bind(i, value, name) {
    const c = this.#c;
    if (value === null) return c.sqlite3_bind_null(this.#handle, i);
    if (typeof value === "boolean" || Number.isSafeInteger(value)) value = BigInt(Number(value));
    if (typeof value === "number") return c.sqlite3_bind_double(this.#handle, i, value);
    if (typeof value === "bigint" && value === BigInt.asIntN(64, value)) {
      return c.sqlite3_bind_int64(this.#handle, i, value);
    }
    const bytes = typeof value === "string" ? value : asBytes(value);
    if (bytes === undefined) {
      throw new TypeError(
        `parameter ${name} must be null, a number, a 64-bit integer, a string or a typed array, ` +
          `not ${String(value)}`,
      );
    }
    const [at, size] = this.#connection.engine.put(bytes);
    const bind = typeof bytes === "string" ? c.sqlite3_bind_text : c.sqlite3_bind_blob;
    const code = bind(this.#handle, i, at, size, TRANSIENT);
    c.sqlite3_free(at);
    return code;
  }

  /** @param {string[]} names */
  #row(names) {
    if (this.#shape === "pluck") return this.#value(0);
    if (this.#shape === "raw") return names.map((_, i) => this.#value(i));
    // Unlike an assignment, this also makes a property of a column named __proto__.
    return Object.fromEntries(names.map((name, i) => [name, this.#value(i)]));
  }

  /** @param {number} i */
  #value(i) {
    const c = this.#c;
    const type = c.sqlite3_column_type(this.#handle, i);
    if (type === INTEGER || type === REAL) {
      const number = c.sqlite3_column_double(this.#handle, i);
      return type === REAL || Number.isSafeInteger(number)
        ? number
        : c.sqlite3_column_int64(this.#handle, i);
    }
    if (type !== TEXT && type !== BLOB) return null;
    const at = (type === TEXT ? c.sqlite3_column_text : c.sqlite3_column_blob)(this.#handle, i);
    const size = c.sqlite3_column_bytes(this.#handle, i);
    if (!at && (size || type === TEXT)) throw new RangeError("no room for a column's value");
    const { engine } = this.#connection;
    return type === TEXT ? engine.text(at, size) : engine.bytes.slice(at, at + size);
  }
}

/** @type {(integer: bigint) => number | bigint} */
const narrowed = (integer) => (Number.isSafeInteger(Number(integer)) ? Number(integer) : integer);

/** The bytes of a buffer or a typed array, not copied. @param {unknown} value */
export function asBytes(value) {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) return undefined;
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
