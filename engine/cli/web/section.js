// The panel with the cross-section's picture.

import { getPicture } from "./api.js";
import { byId, make } from "./dom.js";
import { describePosition } from "./place.js";
import { Frame } from "./section-frame.js";
import { watchGestures } from "./section-input.js";
import { Newest, pause } from "./task.js";

/** @typedef {import("./api.js").Parameters} Parameters */
/** @typedef {{picture: ImageBitmap, first: number, last: number}} Strip The whole height, over those steps. */

/** A view that is being moved asks for detail only once it has rested this long. */
const REST_MS = 200;

/** The least room between two labels of the axis, in pixels. */
const LABEL_GAP = 28;

export class Section {
  #canvas = byId("section-picture", HTMLCanvasElement);
  #wholeTask = new Newest();
  #detailTask = new Newest();
  /** @type {Frame | null} */
  #frame = null;
  /** What the frame was made for. */
  #subject = "";
  /** @type {Parameters} */
  #parameters = {};
  /** @type {Strip | null} */
  #whole = null;
  /** @type {Strip | null} A long line's picture skips columns, and this has those in sight. */
  #detail = null;
  /** @type {number[] | null} The lowest and highest y that is not air. */
  #filled = null;
  /** @type {number[] | null} */
  #marked = null;

  /**
   * @param {import("./place.js").Go} go
   * @param {(part: number[] | null) => void} zoomed Is told the ends of what is in sight, unless that is all.
   */
  constructor(go, zoomed) {
    this.zoomed = zoomed;
    watchGestures(this.#canvas, {
      pan: (pixels) => this.#adjust((frame) => frame.panBy(pixels)),
      zoom: (factor, pixel) => this.#adjust((frame) => frame.zoomBy(factor, pixel)),
      fit: () => this.#adjust((frame) => frame.fit(this.#filled)),
      pick: (pixel) => this.#frame && go({ explain: this.#frame.blockAt(pixel) }),
      point: (pixel) => {
        byId("section-cursor").textContent = pixel && this.#frame ? describePosition(this.#frame.blockAt(pixel)) : "";
      },
    });
    byId("section-close").onclick = () => {
      go({ line: null });
      byId("map").focus();
    };
    new ResizeObserver(() => this.#adjust((frame) => frame.panBy([0, 0]))).observe(this.#canvas);
  }

  /**
   * @param {number[] | null} line
   * @param {import("./api.js").World | null} world
   * @param {Parameters} scene
   */
  show(line, world, scene) {
    const subject = JSON.stringify([line, world, scene.seed]);
    if (subject !== this.#subject) this.#clear();
    this.#subject = subject;
    if (!line || !world) return void (byId("section-title").textContent = "There are no blocks to cut through");

    const frame = (this.#frame ??= new Frame(line, world, this.#canvas));
    const from = line.slice(0, 2);
    const to = line.slice(2);
    byId("section-title").textContent = `A (${from.join(", ")}) to B (${to.join(", ")}): ${Math.round(frame.length)} blocks`;
    this.#parameters = { ...scene, from, to };
    this.#wholeTask.run(this.#parameters, async (signal) => {
      this.#detailTask.stop();
      const { picture, headers } = await getPicture("section.png", this.#parameters, signal);
      this.#filled = (headers.get("orogen-filled") || null)?.split(",").map(Number) ?? null;
      // After a save the view stays as it was, for comparing, unless it would now cut the ground off.
      const [bottom, top] = this.#filled ?? [frame.ground.bottom, frame.ground.top];
      const outgrown = frame.zoom === 1 && (bottom < frame.ground.bottom || top > frame.ground.top);
      if (!this.#whole || outgrown) frame.fit(this.#filled);
      this.#whole = { picture, first: 0, last: frame.steps };
      this.#detail = null;
      this.#adjust(() => {});
    });
  }

  /** @param {number[] | null} block The explained one. */
  mark(block) {
    this.#marked = block;
    this.#paint();
  }

  #clear() {
    this.#wholeTask.stop();
    this.#detailTask.stop();
    this.#frame = null;
    this.#whole = null;
    this.#detail = null;
    this.zoomed(null);
    this.#paint();
  }

  /** @param {(frame: Frame) => void} change */
  #adjust(change) {
    const frame = this.#frame;
    if (!frame || !this.#whole || !this.#canvas.clientWidth) return;
    change(frame);
    this.#paint();
    const [first, last] = frame.visibleSteps;
    const isPart = last - first < frame.steps;
    this.zoomed(isPart ? [...frame.columnAt(first), ...frame.columnAt(last)] : null);

    if (!isPart || this.#whole.picture.width > frame.steps) return this.#detailTask.stop();
    const parameters = { ...this.#parameters, first, last };
    this.#detailTask.run(parameters, async (signal) => {
      await pause(REST_MS);
      this.#detail = { picture: (await getPicture("section.png", parameters, signal)).picture, first, last };
      this.#paint();
    });
  }

  #paint() {
    const canvas = this.#canvas;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const frame = this.#whole && canvas.clientWidth ? this.#frame : null;
    byId("section-axis").replaceChildren(...(frame ? axis(frame) : []));
    const spot = this.#marked && frame?.spotOf(this.#marked);
    byId("section-mark").hidden = !spot;
    const pen = canvas.getContext("2d");
    if (!frame || !pen) return;

    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const strip of [this.#whole, this.#detail]) {
      if (strip) paintStrip(pen, frame, strip);
    }
    if (!spot) return;
    const [left, top] = frame.pixelOf(spot);
    Object.assign(byId("section-mark").style, { left: `${left}px`, top: `${top}px` });
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {Strip} strip
 */
function paintStrip(pen, frame, { picture, first, last }) {
  const [left, top] = frame.pixelOf({ along: first, y: frame.world.top });
  const [right, bottom] = frame.pixelOf({ along: last + 1, y: frame.world.bottom });
  // Blocks keep their edges once they are large enough to have any.
  pen.imageSmoothingEnabled = right - left < 2 * picture.width && bottom - top < 2 * picture.height;
  pen.drawImage(picture, left, top, right - left, bottom - top);
}

/**
 * Labels at round heights.
 * @param {Frame} frame
 * @returns {HTMLElement[]}
 */
function axis(frame) {
  const step = 2 ** Math.ceil(Math.log2(Math.max(LABEL_GAP / frame.scale.y, 1)));
  const [top, bottom] = [-1, frame.canvas.clientHeight + 1].map((pixel) => frame.spotAt([0, pixel]).y);
  const labels = [];
  for (let y = Math.ceil(bottom / step) * step; y <= top; y += step) {
    const label = make("span", String(y));
    label.style.top = `${frame.pixelOf({ along: 0, y })[1]}px`;
    labels.push(label);
  }
  return labels;
}
