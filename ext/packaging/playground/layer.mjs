// A colour for each cell of a map, and drawing those at any zoom.

/** @import { Camera } from "./camera.mjs" */
/** @import { Box } from "./types.js" */

/** From so many pixels a cell, there is room for a cell's shape, and then for a number in it. */
export const SHAPE_SCALE = 7;
export const LABEL_SCALE = 17;

/**
 * A colour between two of the form #rrggbb, as a pixel of an ImageData.
 * @type {(from: string, to: string, share: number, opacity?: number) => number}
 */
export function blend(from, to, share, opacity = 1) {
  const [r, g, b] = [1, 3, 5].map((at) => {
    const [low, high] = [from, to].map((colour) => parseInt(colour.slice(at, at + 2), 16));
    return Math.round(low + (high - low) * share);
  });
  return (r | (g << 8) | (b << 16) | ((opacity * 255) << 24)) >>> 0;
}

/** @type {(box: Box, x: number, y: number) => number} A cell's number in a box, or -1. */
export const indexIn = ({ left, top, width, height }, x, y) =>
  x >= left && x < left + width && y >= top && y < top + height
    ? (y - top) * width + (x - left)
    : -1;

/**
 * Calls `visit` with the number and the centre of each cell of a box that is in view.
 * @param {Camera} camera @param {Box} box
 * @param {(at: number, px: number, py: number) => void} visit
 */
export function eachVisible(camera, box, visit) {
  const { left, top, width, height } = camera.visible(box);
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) visit(indexIn(box, x, y), ...camera.centre(x, y));
  }
}

export class Layer {
  #box;
  #image;
  #canvas;

  /** @param {Box} box */
  constructor(box) {
    this.#box = box;
    this.#image = new ImageData(box.width, box.height);
    this.#canvas = new OffscreenCanvas(box.width, box.height);
    /** Fill these, and then call update(). */
    this.pixels = new Uint32Array(this.#image.data.buffer);
  }

  /** Takes up the pixels of one cell, or of all. @param {number} [at] */
  update(at) {
    const { width, height } = this.#box;
    const [x, y, w, h] =
      at === undefined ? [0, 0, width, height] : [at % width, Math.floor(at / width), 1, 1];
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0, x, y, w, h);
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {Camera} camera
   * @param {string} [seam] The colour of lines between cells.
   */
  draw(pen, camera, seam) {
    const roomy = camera.scale >= SHAPE_SCALE;
    if (!(roomy && camera.hexes)) {
      pen.save();
      pen.transform(...camera.imageTransform(this.#box));
      pen.imageSmoothingEnabled = camera.scale < 1;
      pen.drawImage(this.#canvas, 0, 0);
      pen.restore();
    }
    if (!roomy || !(seam || camera.hexes)) return;
    const outline = camera.outline();
    pen.lineWidth = 1;
    pen.strokeStyle = seam ?? "";
    eachVisible(camera, this.#box, (at, px, py) => {
      const [r, g, b, a] = this.#image.data.subarray(4 * at, 4 * at + 4);
      if (a === 0) return;
      pen.beginPath();
      for (const [dx, dy] of outline) pen.lineTo(px + dx, py + dy);
      pen.closePath();
      pen.fillStyle = `rgb(${r} ${g} ${b} / ${a / 255})`;
      if (camera.hexes) pen.fill();
      if (seam) pen.stroke();
    });
  }
}
