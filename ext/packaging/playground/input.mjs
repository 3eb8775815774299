// Painting, dragging markers, panning and zooming, by mouse, touch and keyboard.
import { element, radios, shortNumber } from "./dom.mjs";
import { MARKER_NAMES, markerRadius } from "./marks.mjs";

/** @import { Cell } from "./types.js" */

/** The cost that each brush paints. NaN is a wall. @type {Record<string, number | undefined>} */
const BRUSHES = { Wall: NaN, "Cost 1": 1, "Cost 3": 3, "Cost 9": 9, Pan: undefined };

/** @type {Record<string, Cell | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(a: Cell, b: Cell) => number} */
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @param {import("./view.mjs").View} view
 * @param {{moved: () => void, painted: (cells: Cell[], cost: number) => void}} tell
 */
export function listen(view, tell) {
  const { canvas, camera } = view;
  let brush = BRUSHES.Wall;
  radios("brushes", Object.keys(BRUSHES), (name) => (brush = BRUSHES[name]));

  /** @param {Cell} cell */
  const hasMarker = (cell) => view.shownMarkers.some((i) => gap(view.markers[i], cell) === 0);

  /** A stroke that begins on the brush's own kind of cell erases. @param {Cell} first */
  const inkFor = (first) => (Object.is(view.costAt(first), brush) ? 1 : (brush ?? NaN));

  /** @param {Cell[]} cells @param {number} cost */
  function paint(cells, cost) {
    const changed = cells.filter((cell) => {
      const old = view.costAt(cell);
      if (old === undefined || Object.is(old, cost) || (Number.isNaN(cost) && hasMarker(cell)))
        return false;
      view.setCost(cell, cost);
      return true;
    });
    if (changed.length) tell.painted(changed, cost);
  }

  /** @param {number} marker @param {Cell} cell */
  function place(marker, cell) {
    if (!(Number(view.costAt(cell)) >= 0) || hasMarker(cell)) return;
    view.markers[marker] = cell;
    tell.moved();
  }

  /** @param {Cell} cell */
  function describe(cell) {
    const cost = view.costAt(cell);
    const words =
      cost === undefined ? "" : Number.isNaN(cost) ? "wall" : `cost ${shortNumber(cost)}`;
    element("cursor").textContent = words && `(${cell.join(", ")}) ${words}`;
  }

  /** @param {Cell} pixel */
  const markerAt = (pixel) =>
    view.shownMarkers.find(
      (i) => gap(camera.centre(...view.markers[i]), pixel) < markerRadius(camera.scale) + 4,
    );

  /** @type {(from: Cell, to: Cell) => void} */
  function pan(from, to) {
    camera.pan(to[0] - from[0], to[1] - from[1]);
    view.redraw();
  }

  /** What a drag from a pixel does. @param {Cell} first @param {number} button @returns {typeof pan} */
  function dragFrom(first, button) {
    const marker = markerAt(first);
    if (button === 0 && marker !== undefined) return (_, to) => place(marker, camera.cellAt(...to));
    if (button !== 0 || brush === undefined) return pan;
    const cost = inkFor(camera.cellAt(...first));
    return (from, to) => {
      const count = Math.ceil((2 * gap(from, to)) / camera.scale) + 1;
      const along = (/** @type {number} */ axis, /** @type {number} */ i) =>
        from[axis] + ((to[axis] - from[axis]) * i) / count;
      paint(
        Array.from({ length: count + 1 }, (_, i) => camera.cellAt(along(0, i), along(1, i))),
        cost,
      );
    };
  }

  /** Where each finger or button that is down last was. @type {Map<number, Cell>} */
  const pointers = new Map();
  let drag = pan;
  /** @type {(event: MouseEvent) => Cell} */
  const pixelOf = (event) => [event.offsetX, event.offsetY];

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    const pixel = pixelOf(event);
    pointers.set(event.pointerId, pixel);
    view.cursor = null;
    drag = pointers.size > 1 ? pan : dragFrom(pixel, event.button);
    // A finger may be the first of a pinch, so it paints only once it moves or lifts.
    if (event.pointerType !== "touch") drag(pixel, pixel);
  };
  canvas.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    describe(camera.cellAt(...to));
    canvas.style.cursor = brush === undefined || markerAt(to) !== undefined ? "grab" : "";
    if (!from) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    if (!other) return drag(from, to);
    pan(from, [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]);
    camera.zoom(
      (gap(to, other) || 1) / (gap(from, other) || 1),
      (to[0] + other[0]) / 2,
      (to[1] + other[1]) / 2,
    );
  };
  canvas.onpointerup = (event) => {
    const last = pointers.get(event.pointerId);
    if (pointers.delete(event.pointerId) && last) drag(last, last);
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();

  /** @param {number} factor @param {Cell | []} pixel */
  function zoom(factor, pixel = []) {
    camera.zoom(factor, ...pixel);
    view.redraw();
  }
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)), pixelOf(event));
  };
  element("zoom-in").onclick = () => zoom(2);
  element("zoom-out").onclick = () => zoom(0.5);
  element("zoom-fit").onclick = () => view.fit();

  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !view.picture) return;
    let cursor = view.cursor ?? view.markers[0];
    const arrow = ARROWS[event.key];
    const marker = MARKER_NAMES.indexOf(event.key.toUpperCase());
    if (arrow) {
      const stride = event.shiftKey ? 10 : 1;
      cursor = [cursor[0] + arrow[0] * stride, cursor[1] + arrow[1] * stride];
      const [px, py] = camera.centre(...cursor);
      const inside = px > 0 && py > 0 && px < camera.width && py < camera.height;
      if (!inside) camera.pan(camera.width / 2 - px, camera.height / 2 - py);
    } else if (event.key === " " || event.key === "Enter") {
      if (brush !== undefined) paint([cursor], inkFor(cursor));
    } else if (marker >= 0) place(marker, cursor);
    else if ("+=-".includes(event.key)) zoom(event.key === "-" ? 0.5 : 2, camera.centre(...cursor));
    else return;
    event.preventDefault();
    view.cursor = cursor;
    describe(cursor);
    view.redraw();
  };
}
