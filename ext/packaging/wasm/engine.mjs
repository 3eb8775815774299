// The compiled module, and the passing of text and bytes through its memory.
import binary from "astar.wasm";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Engine {
  /** By connection: what its progress handler calls. @type {Map<number, () => boolean>} */
  watchers = new Map();
  /** The exported C functions. @type {Record<string, (...values: any[]) => any>} */
  c = {};
  /** The address of 8 bytes in which C functions leave a second result. */
  out = 0;
  #memory = new WebAssembly.Memory({ initial: 0 });
  #bytes = new Uint8Array();

  async start() {
    const env = {
      js_random: (/** @type {number} */ at, /** @type {number} */ count) =>
        void crypto.getRandomValues(this.bytes.subarray(at, at + count)),
      js_now: Date.now,
      js_progress: (/** @type {number} */ db) => Number(this.watchers.get(db)?.() ?? false),
      emscripten_notify_memory_growth() {},
    };
    const { instance } = await WebAssembly.instantiate(binary, { env });
    this.c = /** @type {Engine["c"]} */ (instance.exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    this.c._initialize();
    this.out = this.allocate(8);
    return this;
  }

  /** The whole memory. The view is empty once the memory has grown, so do not keep it. */
  get bytes() {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#memory.buffer);
    return this.#bytes;
  }

  /** The 32-bit number at an address. @param {number} at */
  word(at) {
    return new DataView(this.bytes.buffer).getUint32(at, true);
  }

  /** An address for sqlite3_free. @param {number} size */
  allocate(size) {
    const at = this.c.sqlite3_malloc64(BigInt(size));
    if (!at) throw new RangeError(`no room for ${size} bytes; WebAssembly has 2 GiB in all`);
    return at;
  }

  /**
   * Copies text or bytes in, with a NUL after them, for sqlite3_free.
   * @param {string | Uint8Array} value
   * @returns {[address: number, size: number]}
   */
  put(value) {
    const bytes = typeof value === "string" ? encoder.encode(value) : value;
    const at = this.allocate(bytes.length + 1);
    this.bytes.set(bytes, at);
    this.bytes[at + bytes.length] = 0;
    return [at, bytes.length];
  }

  /** @param {number} at @param {number} [size] Left out, the text ends at a NUL. */
  text(at, size = this.bytes.indexOf(0, at) - at) {
    return decoder.decode(this.bytes.subarray(at, at + size));
  }
}
