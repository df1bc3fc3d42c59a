// Turns the pointer, the wheel, the keys and the buttons of the cross-section into gestures.

import { byId, clamp } from "./dom.js";

/**
 * Each position is in the canvas's pixels.
 * @typedef {object} Gestures
 * @property {(pixels: number[]) => void} pan
 * @property {(factor: number, pixel: number[]) => void} zoom
 * @property {() => void} fit
 * @property {(pixel: number[]) => unknown} pick
 * @property {(pixel: number[] | null) => void} point
 */

/** A pointer that moves further than this many pixels drags, and does not click. */
const CLICK_REACH = 4;
/** How far the wheel turns to double the zoom, in pixels. */
const WHEEL_DOUBLING = 200;
/** How far an arrow moves the keyboard's cursor, in pixels. With Shift it moves by one. */
const KEY_STEP = 16;

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5 };

/**
 * @param {HTMLElement} canvas
 * @param {Gestures} gestures
 */
export function watchGestures(canvas, gestures) {
  const middle = () => [canvas.clientWidth / 2, canvas.clientHeight / 2];
  byId("section-in").onclick = () => gestures.zoom(2, middle());
  byId("section-out").onclick = () => gestures.zoom(0.5, middle());
  byId("section-fit").onclick = gestures.fit;
  watchPointer(canvas, gestures);
  watchKeys(canvas, gestures);
}

/**
 * @param {HTMLElement} canvas
 * @param {Gestures} gestures
 */
function watchPointer(canvas, { pan, zoom, pick, point }) {
  const pixelOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];
  let grip = [0, 0];
  let hasDragged = false;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    grip = pixelOf(event);
    hasDragged = false;
  };
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    const pull = [grip[0] - pixel[0], grip[1] - pixel[1]];
    if (canvas.hasPointerCapture(event.pointerId) && (hasDragged || Math.hypot(...pull) > CLICK_REACH)) {
      pan(pull);
      grip = pixel;
      hasDragged = true;
    }
    point(pixel);
  };
  canvas.onpointerleave = () => point(null);
  canvas.onclick = (event) => hasDragged || pick(pixelOf(event));
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(2 ** (-event.deltaY / WHEEL_DOUBLING), pixelOf(event));
    point(pixelOf(event));
  };
}

/**
 * The arrows move a cursor, which pushes the view along at the edges.
 * @param {HTMLElement} canvas
 * @param {Gestures} gestures
 */
function watchKeys(canvas, { pan, zoom, fit, pick, point }) {
  // As shares of the canvas's size, so that it stays on its block when a panel opens.
  let cursor = [0.5, 0.5];
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const size = [canvas.clientWidth, canvas.clientHeight];
    const arrow = ARROWS[event.key];
    const factor = ZOOM_KEYS[event.key];
    const wanted = cursor.map((share, axis) => share * size[axis] + (arrow?.[axis] ?? 0) * (event.shiftKey ? 1 : KEY_STEP));
    const pixel = wanted.map((at, axis) => clamp(at, 0, size[axis]));
    if (arrow) pan(wanted.map((at, axis) => at - pixel[axis]));
    else if (factor) zoom(factor, pixel);
    else if (event.key === "0") fit();
    else if (event.key !== "Enter") return;

    event.preventDefault();
    cursor = pixel.map((at, axis) => at / size[axis]);
    Object.assign(byId("section-reticle").style, { left: `${100 * cursor[0]}%`, top: `${100 * cursor[1]}%` });
    point(pixel);
    if (event.key === "Enter") pick(pixel);
  };
}
