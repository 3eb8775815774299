export type TypedArray =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | BigUint64Array
  | BigInt64Array
  | Float32Array
  | Float64Array;

/** A map to bind, as a .npy blob. The shape is [height, width], or [floors, height, width]. */
export function pack(data: TypedArray, shape: readonly number[]): Uint8Array;

/** The cells of a .npy blob, row after row. They may share its memory. NULL gives null. */
export function unpack(
  blob: Uint8Array | ArrayBuffer | null,
): { data: TypedArray; shape: number[] } | null;
