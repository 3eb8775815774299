export { pack, unpack, TypedArray } from "./npy.js";

/** A column's value. An integer is a bigint only where a number cannot hold it exactly. */
export type Value = null | number | bigint | string | Uint8Array;

/** What can be bound. A typed array is the blob of its bytes, and pack() makes a map of one. */
export type Bindable = Value | boolean | ArrayBufferView | ArrayBuffer;

/** Values for each `?`, alone or in an array, and an object for names such as `:x`. */
export type Parameters = (Bindable | Bindable[] | Record<string, Bindable>)[];

export interface Statement<Row = any> {
  readonly readonly: boolean;
  all(...parameters: Parameters): Row[];
  /** The first row, or undefined. */
  get(...parameters: Parameters): Row | undefined;
  iterate(...parameters: Parameters): IterableIterator<Row>;
  run(...parameters: Parameters): { changes: number; lastInsertRowid: number | bigint };
  /** Rows are objects. After raw() they are arrays, and after pluck() the first column alone. */
  raw(on?: boolean): this;
  pluck(on?: boolean): this;
  columns(): { name: string }[];
  /** Frees the statement now, and not when it is collected or its database is closed. */
  finalize(): void;
}

export interface Database {
  readonly inTransaction: boolean;
  /** Takes one statement. */
  prepare<Row = any>(sql: string): Statement<Row>;
  /** Runs any number of statements, and drops their rows. */
  exec(sql: string): this;
  /** Prepares each statement of a script only when the loop comes to it. */
  statements(sql: string): IterableIterator<Statement>;
  /** Wraps a function, so that its changes are undone if it throws. */
  transaction<Values extends unknown[], Result>(
    body: (...values: Values) => Result,
  ): (...values: Values) => Result;
  /** The handler is called often during a query, which stops with an error if it gives true. */
  progress(handler: (() => unknown) | null): this;
  /** The bytes of a database file. */
  serialize(): Uint8Array<ArrayBuffer>;
  close(): void;
}

export class SqliteError extends Error {
  /** SQLite's result code. */
  code: number;
}

/** A database in memory with astar's functions: a new one, or a copy of a file's bytes. */
export function open(file?: ArrayBufferView | ArrayBuffer): Promise<Database>;
