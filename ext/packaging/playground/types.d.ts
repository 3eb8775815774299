import type { TypedArray, Value } from "../npm/wasm.mjs";

/** A cell, as [x, y]. */
export type Cell = [number, number];

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A table, and the options that say how to read it as a map. */
export interface Source {
  table: string;
  reading: Record<string, any>;
}

/** A map as it is drawn. */
export interface Picture extends Box {
  /** Row after row; NaN for a wall. */
  costs: Float32Array;
  /** Open cells that are far apart and, where possible, connected. */
  spots: Cell[];
  cropped: boolean;
}

/** The result of a script's last query. */
export interface Result {
  names: string[];
  count: number;
  /** The first rows, to be listed. */
  head: Value[][];
  /** Every row of the columns that can be drawn. NULL and text are NaN. */
  columns: Record<string, Float64Array | undefined>;
  /** If its one value is a .npy blob. */
  array: { data: TypedArray; shape: number[] } | null;
  milliseconds: number;
}

export interface OptionRow {
  name: string;
  applies_to: string;
  default_value: string | null;
  help: string;
}

/** A colour for each of the style sheet's variables. */
export type Palette = Record<string, string>;
