// Typed arrays to and from NumPy's .npy format, in which astar takes and gives arrays.
"use strict";

const MAGIC = "\x93NUMPY";
const ALIGNMENT = 64;

/** By NumPy's name for the type. Typed arrays are little-endian on every platform that we serve. */
const TYPES = {
  "|u1": Uint8Array,
  "|b1": Uint8Array,
  "|i1": Int8Array,
  "<u2": Uint16Array,
  "<i2": Int16Array,
  "<u4": Uint32Array,
  "<i4": Int32Array,
  "<u8": BigUint64Array,
  "<i8": BigInt64Array,
  "<f4": Float32Array,
  "<f8": Float64Array,
};

/** @type {(shape: readonly number[]) => number} */
const cellCount = (shape) => shape.reduce((product, length) => product * length, 1);

/** @type {typeof import("./npy").pack} */
function pack(data, shape) {
  // The tag, unlike instanceof, also holds for an array from another realm.
  const tag = ArrayBuffer.isView(data) ? data[Symbol.toStringTag]?.replace("Clamped", "") : "";
  const type = Object.entries(TYPES).find(([, kind]) => kind.name === tag)?.[0];
  if (!type) throw new TypeError("pack() takes a typed array, such as a Uint8Array");
  const valid = Array.isArray(shape) && shape.every((n) => Number.isInteger(n) && n >= 0);
  if (!valid || shape.length === 0 || cellCount(shape) !== data.length) {
    throw new RangeError(
      `pack() takes a shape like [height, width] whose product is the array's length, ` +
        `${data.length}, not ${JSON.stringify(shape)}`,
    );
  }
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const offset = Math.ceil((fields.length + 11) / ALIGNMENT) * ALIGNMENT;
  const size = offset - 10;
  const header =
    MAGIC + String.fromCharCode(1, 0, size, size >> 8) + fields.padEnd(size - 1) + "\n";
  const bytes = new Uint8Array(offset + data.byteLength);
  for (let at = 0; at < offset; at++) bytes[at] = header.charCodeAt(at);
  bytes.set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), offset);
  return bytes;
}

/** @type {(bytes: Uint8Array, begin: number, end: number) => string} */
const latin1 = (bytes, begin, end) => String.fromCharCode(...bytes.subarray(begin, end));

/** @type {typeof import("./npy").unpack} */
function unpack(blob) {
  if (blob === null) return null;
  const bytes = ArrayBuffer.isView(blob)
    ? new Uint8Array(blob.buffer, blob.byteOffset, blob.byteLength)
    : new Uint8Array(blob);
  if (bytes.length < 12 || latin1(bytes, 0, MAGIC.length) !== MAGIC) {
    throw new TypeError("unpack() takes a .npy blob, such as the result of astar_field_array");
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const offset = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = latin1(bytes, 10, Math.min(offset, 4096));
  const type = /'descr': *'([^']*)'/.exec(header)?.[1];
  const Kind = Object.entries(TYPES).find(([name]) => name === type)?.[1];
  const tuple = /'shape': *\(([\d, ]*)\)/.exec(header)?.[1];
  if (!Kind || tuple === undefined || !/'fortran_order': *False/.test(header)) {
    throw new TypeError("unpack() reads only little-endian numbers in C order; save the array so");
  }
  const shape = (tuple.match(/\d+/g) ?? []).map(Number);
  const count = cellCount(shape);
  if (offset + count * Kind.BYTES_PER_ELEMENT > bytes.length) {
    throw new RangeError(`the array of shape [${shape}] is cut off; pass the whole blob`);
  }
  // A typed array must begin at a multiple of its element's size, which a pooled Buffer may not.
  const begin = bytes.byteOffset + offset;
  const cells = begin % Kind.BYTES_PER_ELEMENT === 0 ? bytes.subarray(offset) : bytes.slice(offset);
  const buffer = /** @type {ArrayBuffer} */ (cells.buffer);
  return { data: new Kind(buffer, cells.byteOffset, count), shape };
}

module.exports = { pack, unpack };
