// The canvas: the map, the answer over it, and the markers on top.
import { answerOf } from "./answers.mjs";
import { Camera } from "./camera.mjs";
import { element, make, shortNumber } from "./dom.mjs";
import { LABEL_SCALE, Layer, blend, eachVisible, indexIn } from "./layer.mjs";
import { MARKER_NAMES, drawCursor, drawMarker, takeFont } from "./marks.mjs";

/** @import { Cell, Palette, Picture, Result } from "./types.js" */

const SHADES = 32;
const COLOURS = ["page", "ink", "accent", "cheap", "costly", "wall", "search", "near", "far"];

export class View {
  camera = new Camera();
  canvas = /** @type {HTMLCanvasElement} */ (element("map"));
  /** @type {Picture | null} */
  picture = null;
  /** @type {import("./answers.mjs").Answer | null} */
  answer = null;
  /** How far the answer has played. */
  moment = 0;
  /** @type {Cell[]} */
  markers = [];
  /** The numbers of those that the question uses. @type {number[]} */
  shownMarkers = [];
  /** The keyboard's. @type {Cell | null} */
  cursor = null;

  /** @type {Palette} */
  #palette = {};
  /** @type {Result | null} */
  #result = null;
  /** @type {Layer | null} */
  #ground = null;
  #shade = (/** @type {number} */ cost) => cost;
  /** The map as the camera last saw it, which a drag does not change. */
  #backdrop = make("canvas", {});
  #backdropKey = "";
  #frame = 0;

  constructor() {
    this.#readPalette();
    matchMedia("(prefers-color-scheme: dark)").onchange = () => {
      this.#readPalette();
      this.showMap(this.picture);
      this.showResult(this.#result);
    };
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
  }

  #readPalette() {
    const style = getComputedStyle(document.body);
    for (const name of COLOURS) this.#palette[name] = style.getPropertyValue(`--${name}`).trim();
  }

  #resize() {
    this.camera.width = this.canvas.clientWidth;
    this.camera.height = this.canvas.clientHeight;
    if (!this.camera.moved) this.fit();
    this.redraw();
  }

  fit() {
    if (this.picture) this.camera.fit(this.picture);
    this.redraw();
  }

  /** @param {Picture | null} picture */
  showMap(picture) {
    this.picture = picture;
    this.#ground = picture && new Layer(picture);
    this.#backdropKey = "";
    this.redraw();
    if (!picture || !this.#ground) return;
    const { cheap, costly, wall } = this.#palette;
    // The range holds the brushes' costs at least, so that a painted cell shows.
    let [low, high] = [1, 9];
    for (const cost of picture.costs) {
      if (cost < low) low = cost;
      if (cost > high && cost < Infinity) high = cost;
    }
    const shades = Array.from({ length: SHADES + 1 }, (_, i) =>
      blend(cheap, costly, (i / SHADES) ** 0.8),
    );
    const wallShade = blend(wall, wall, 0);
    this.#shade = (cost) => shades[Math.round(((cost - low) / (high - low)) * SHADES)] ?? wallShade;
    const { pixels } = this.#ground;
    for (let at = 0; at < pixels.length; at++) pixels[at] = this.#shade(picture.costs[at]);
    this.#ground.update();
  }

  /** NaN for a wall, and undefined outside the map. @param {Cell} cell */
  costAt(cell) {
    return this.picture?.costs[indexIn(this.picture, ...cell)];
  }

  /** @param {Cell} cell @param {number} cost */
  setCost(cell, cost) {
    if (!this.picture || !this.#ground) return;
    const at = indexIn(this.picture, ...cell);
    this.picture.costs[at] = cost;
    this.#ground.pixels[at] = this.#shade(cost);
    this.#ground.update(at);
    this.#backdropKey = "";
    this.redraw();
  }

  /** @param {Result | null} result */
  showResult(result) {
    this.#result = result;
    this.answer = result && this.picture && answerOf(result, this.picture, this.#palette);
    this.redraw();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.drawNow());
  }

  /** Sizes a canvas for the screen, and gives a pen that counts in CSS pixels.
   * @param {HTMLCanvasElement} canvas */
  #surfaceOf(canvas) {
    const { camera } = this;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    return { pen, camera, palette: this.#palette };
  }

  #drawBackdrop() {
    const { camera, picture } = this;
    const labelled = camera.scale >= LABEL_SCALE && !this.answer?.coversCells;
    const key = JSON.stringify([camera, labelled, devicePixelRatio]);
    if (key === this.#backdropKey) return;
    this.#backdropKey = key;
    const surface = this.#surfaceOf(this.#backdrop);
    const { pen, palette } = surface;
    pen.fillStyle = palette.page;
    pen.fillRect(0, 0, camera.width, camera.height);
    this.#ground?.draw(pen, camera, `${palette.ink}0c`);
    if (!picture || !labelled) return;
    takeFont(surface, `${palette.ink}a0`, camera.scale * 0.4);
    eachVisible(camera, picture, (at, px, py) => {
      const cost = picture.costs[at];
      if (cost >= 0 && cost !== 1) pen.fillText(shortNumber(cost), px, py, camera.scale * 0.9);
    });
  }

  drawNow() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (!this.camera.width || !this.camera.height) return;
    this.#drawBackdrop();
    const surface = this.#surfaceOf(this.canvas);
    surface.pen.drawImage(this.#backdrop, 0, 0, this.camera.width, this.camera.height);
    this.answer?.draw(surface, this.moment);
    for (const i of this.picture ? this.shownMarkers : []) {
      drawMarker(surface, this.markers[i], MARKER_NAMES[i], this.#palette[i ? "ink" : "search"]);
    }
    if (this.cursor) drawCursor(surface, this.cursor);
  }
}
