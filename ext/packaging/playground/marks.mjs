// The signs that are drawn on a map. Each has a shape of its own, so none relies on its colour.

/** @import { Cell, Palette } from "./types.js" */

/** @typedef {{pen: CanvasRenderingContext2D, camera: import("./camera.mjs").Camera, palette: Palette}} Surface */

export const MARKER_NAMES = ["S", "G", "1", "2", "3", "4"];

/** In pixels. @param {number} scale */
export const markerRadius = (scale) => Math.max(11, Math.min(scale * 0.56, 26));

/** @param {Surface} surface @param {string} colour @param {number} size In pixels. */
export function takeFont({ pen }, colour, size, weight = 400) {
  pen.font = `${weight} ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
}

/**
 * A line through cells, with a pale edge.
 * @param {Surface} surface @param {Cell[]} cells @param {string} colour @param {number} weight
 */
export function drawTrail({ pen, camera, palette }, cells, colour, weight = 1) {
  pen.beginPath();
  for (const cell of cells) pen.lineTo(...camera.centre(...cell));
  const width = Math.max(2.5, Math.min(camera.scale * 0.24, 9)) * weight;
  pen.lineCap = pen.lineJoin = "round";
  for (const [style, extra] of /** @type {const} */ ([
    [palette.cheap, 3],
    [colour, 0],
  ])) {
    pen.strokeStyle = style;
    pen.lineWidth = width + extra;
    pen.stroke();
  }
}

/**
 * A disc, or for the goal a square, with a letter.
 * @param {Surface} surface @param {Cell} cell @param {string} name @param {string} colour
 */
export function drawMarker(surface, cell, name, colour, size = 1) {
  const { pen, camera, palette } = surface;
  const [px, py] = camera.centre(...cell);
  const radius = markerRadius(camera.scale) * size;
  pen.beginPath();
  pen.roundRect(
    px - radius,
    py - radius,
    2 * radius,
    2 * radius,
    name === "G" ? radius / 4 : radius,
  );
  pen.fillStyle = colour;
  pen.fill();
  pen.strokeStyle = palette.cheap;
  pen.lineWidth = 2;
  pen.stroke();
  takeFont(surface, palette.cheap, radius * 1.2, 700);
  pen.fillText(name, px, py + radius / 14);
}

/** @param {Surface} surface @param {Cell} cell */
export function drawCross({ pen, camera, palette }, cell) {
  const [px, py] = camera.centre(...cell);
  const arm = Math.max(4, camera.scale * 0.32);
  pen.beginPath();
  for (const slope of [1, -1]) {
    pen.moveTo(px - arm, py - arm * slope);
    pen.lineTo(px + arm, py + arm * slope);
  }
  pen.strokeStyle = palette.accent;
  pen.lineWidth = arm / 2;
  pen.lineCap = "round";
  pen.stroke();
}

/** Adds to the pen's path an arrow inside a cell, which points at another.
 * @param {Surface} surface @param {Cell} from @param {Cell} to */
export function addArrow({ pen, camera }, from, to) {
  const [px, py] = camera.centre(...from);
  const [qx, qy] = camera.centre(...to);
  const size = (camera.scale * 0.26) / Math.hypot(qx - px, qy - py);
  const [dx, dy] = [(qx - px) * size, (qy - py) * size];
  pen.moveTo(px - dx, py - dy);
  pen.lineTo(px + dx, py + dy);
  pen.moveTo(px + 0.3 * dx - 0.55 * dy, py + 0.3 * dy + 0.55 * dx);
  pen.lineTo(px + dx, py + dy);
  pen.lineTo(px + 0.3 * dx + 0.55 * dy, py + 0.3 * dy - 0.55 * dx);
}

/** @param {Surface} surface @param {Cell} cell */
export function drawCursor({ pen, camera, palette }, cell) {
  const [px, py] = camera.centre(...cell);
  const grown = Math.max(1, 12 / camera.scale);
  pen.beginPath();
  for (const [dx, dy] of camera.outline()) pen.lineTo(px + dx * grown, py + dy * grown);
  pen.closePath();
  pen.strokeStyle = palette.search;
  pen.lineWidth = 3;
  pen.stroke();
}
