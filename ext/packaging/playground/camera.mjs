// Where cells lie on the canvas, under panning, zooming and the layouts of hexes.

/** @import { Box, Cell } from "./types.js" */

/** How far apart the lines of hexes lie, for hexes 1 across. */
const HEX_PITCH = Math.sqrt(3) / 2;
const MAX_SCALE = 96;

export class Camera {
  /** Pixels to a cell. */
  scale = 1;
  /** The point of the map at the canvas's top left corner. */
  x = 0;
  y = 0;
  width = 1;
  height = 1;
  /** The value of the option "moves", if it is a layout of hexes; otherwise "". */
  hexes = "";
  /** Whether the user has panned or zoomed since the map was fitted. */
  moved = false;
  #leastScale = 0;

  get #byColumns() {
    return this.hexes.endsWith("q");
  }

  /** How far a line of hexes is shifted along itself. @param {number} line */
  #shift(line) {
    if (this.hexes === "hex") return line / 2;
    return ((line & 1) === (this.hexes.includes("odd") ? 1 : 0) ? 1 : 0) / 2;
  }

  /** A cell's centre on the map. @type {(x: number, y: number) => Cell} */
  #place(x, y) {
    if (!this.hexes) return [x, y];
    return this.#byColumns
      ? [x * HEX_PITCH, y + this.#shift(x)]
      : [x + this.#shift(y), y * HEX_PITCH];
  }

  /** A cell's centre in pixels. @type {(x: number, y: number) => Cell} */
  centre(x, y) {
    const [across, down] = this.#place(x, y);
    return [(across - this.x) * this.scale, (down - this.y) * this.scale];
  }

  /** The cell under a pixel. @type {(px: number, py: number) => Cell} */
  cellAt(px, py) {
    const [across, down] = [this.x + px / this.scale, this.y + py / this.scale];
    if (!this.hexes) return [Math.round(across), Math.round(down)];
    const [along, between] = this.#byColumns ? [down, across] : [across, down];
    const first = Math.floor(between / HEX_PITCH);
    const [a, b] = [first, first + 1].map((line) => {
      const at = Math.round(along - this.#shift(line));
      return {
        at,
        line,
        gap: Math.hypot(at + this.#shift(line) - along, line * HEX_PITCH - between),
      };
    });
    const { at, line } = a.gap < b.gap ? a : b;
    return this.#byColumns ? [line, at] : [at, line];
  }

  /** The part of a box that is in view, with a margin. @type {(box: Box) => Box} */
  visible(box) {
    const corners = [0, this.width].flatMap((px) =>
      [0, this.height].map((py) => this.cellAt(px, py)),
    );
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const left = Math.max(box.left, Math.min(...xs) - 1);
    const top = Math.max(box.top, Math.min(...ys) - 1);
    const width = Math.min(box.left + box.width, Math.max(...xs) + 2) - left;
    return { left, top, width, height: Math.min(box.top + box.height, Math.max(...ys) + 2) - top };
  }

  /** Takes an image with a pixel for each cell of a box to the canvas. @param {Box} box */
  imageTransform({ left, top }) {
    const [x, y] = this.centre(left, top);
    const [a, b] = this.centre(left + 2, top).map((end, axis) => (end - (axis ? y : x)) / 2);
    const [c, d] = this.centre(left, top + 2).map((end, axis) => (end - (axis ? y : x)) / 2);
    return /** @type {const} */ ([a, b, c, d, x - (a + c) / 2, y - (b + d) / 2]);
  }

  /** The corners of a cell, in pixels from its centre. @returns {Cell[]} */
  outline() {
    const sides = this.hexes ? 6 : 4;
    const radius = this.scale * (this.hexes ? 1 / Math.sqrt(3) : Math.SQRT1_2);
    return Array.from({ length: sides }, (_, corner) => {
      const angle = ((corner + (this.#byColumns ? 0 : 0.5)) * 2 * Math.PI) / sides;
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    });
  }

  /** @param {Box} box */
  fit({ left, top, width, height }) {
    const [x0, y0] = this.#place(left, top);
    const [x1, y1] = this.#place(left + width - 1, top + height - 1);
    const margin = this.hexes ? 2.4 : 1.4;
    this.scale = Math.min(
      this.width / (x1 - x0 + margin),
      this.height / (y1 - y0 + margin),
      MAX_SCALE,
    );
    this.#leastScale = this.scale / 4;
    this.moved = false;
    this.x = (x0 + x1 - this.width / this.scale) / 2;
    this.y = (y0 + y1 - this.height / this.scale) / 2;
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.moved = true;
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
  }

  /** Keeps the point under a pixel where it is. @param {number} factor */
  zoom(factor, px = this.width / 2, py = this.height / 2) {
    this.pan(-px, -py);
    this.scale = Math.min(Math.max(this.scale * factor, this.#leastScale), MAX_SCALE);
    this.pan(px, py);
  }
}
