// Which part of a cross-section is in sight, and where its blocks are on the screen.

import { clamp } from "./dom.js";

/**
 * A point of the section: how many steps it is along the line, and its y. A block reaches from whole numbers up.
 * @typedef {{along: number, y: number}} Spot
 */

/** The most pixels that a block is zoomed to. */
const LARGEST_BLOCK = 32;

/** The sky that is left above the highest block: this share of the ground's height, and no fewer blocks than this. */
const HEADROOM = 0.08;
const LEAST_HEADROOM = 4;

export class Frame {
  /** At 1 the line and its ground fill the canvas. Below that, more of the world's height shows. */
  zoom = 1;

  /**
   * @param {number[]} line
   * @param {import("./api.js").World} world
   * @param {HTMLElement} canvas
   */
  constructor(line, world, canvas) {
    const [fromX, fromZ, toX, toZ] = line;
    this.line = line;
    this.canvas = canvas;
    /** The line takes one step for each block along its longer axis, as in the server. */
    this.steps = Math.max(Math.abs(toX - fromX), Math.abs(toZ - fromZ), 1);
    this.length = Math.hypot(toX - fromX, toZ - fromZ);
    this.world = { bottom: world.min_y, top: world.min_y + world.height };
    this.ground = this.world;
    /** @type {Spot} */
    this.center = { along: 0, y: 0 };
  }

  /**
   * Shows the whole line, and the heights between two ends with a little room.
   * @param {number[] | null} filled Without them, the whole world.
   */
  fit(filled) {
    const [bottom, top] = filled ?? [this.world.bottom, this.world.top];
    const room = Math.max(Math.ceil(HEADROOM * (top - bottom)), LEAST_HEADROOM);
    this.ground = { bottom: Math.max(bottom - room, this.world.bottom), top: Math.min(top + room, this.world.top) };
    this.zoom = 1;
    this.center = { along: (this.steps + 1) / 2, y: (this.ground.bottom + this.ground.top) / 2 };
  }

  /**
   * The pixels to a step, and to a block of height. Zooming in first widens the axis that is squeezed the more,
   * until blocks are square.
   * @returns {Spot}
   */
  get scale() {
    const { along, y, stride } = this.#fittedScale();
    if (this.zoom < 1) return { along, y: y * this.zoom };
    const block = Math.min(along / stride, y) * this.zoom;
    return { along: Math.max(along, block * stride), y: Math.max(y, block) };
  }

  #fittedScale() {
    return {
      along: this.canvas.clientWidth / (this.steps + 1),
      y: this.canvas.clientHeight / (this.ground.top - this.ground.bottom),
      stride: Math.max(this.length / this.steps, 1),
    };
  }

  /**
   * @param {number} factor
   * @param {number[]} pixel What is there stays there.
   */
  zoomBy(factor, pixel) {
    const anchor = this.spotAt(pixel);
    const { along, y, stride } = this.#fittedScale();
    const least = (this.ground.top - this.ground.bottom) / (this.world.top - this.world.bottom);
    this.zoom = clamp(this.zoom * factor, least, Math.max(LARGEST_BLOCK / Math.min(along / stride, y), 1));
    const moved = this.pixelOf(anchor);
    this.panBy([moved[0] - pixel[0], moved[1] - pixel[1]]);
  }

  /**
   * Moves the view, but not past the ends of the line or of the world.
   * @param {number[]} pixels
   */
  panBy([right, down]) {
    const { scale, center, world } = this;
    const halfWidth = this.canvas.clientWidth / scale.along / 2;
    const halfHeight = this.canvas.clientHeight / scale.y / 2;
    center.along = clamp(center.along + right / scale.along, halfWidth, this.steps + 1 - halfWidth);
    center.y = clamp(center.y - down / scale.y, world.bottom + halfHeight, world.top - halfHeight);
  }

  /**
   * @param {number[]} pixel
   * @returns {Spot}
   */
  spotAt([x, y]) {
    const { scale, center, canvas } = this;
    return {
      along: center.along + (x - canvas.clientWidth / 2) / scale.along,
      y: center.y - (y - canvas.clientHeight / 2) / scale.y,
    };
  }

  /**
   * @param {Spot} spot
   * @returns {number[]}
   */
  pixelOf({ along, y }) {
    const { scale, center, canvas } = this;
    return [canvas.clientWidth / 2 + (along - center.along) * scale.along, canvas.clientHeight / 2 - (y - center.y) * scale.y];
  }

  /** The first and the last step in sight. */
  get visibleSteps() {
    return [0, this.canvas.clientWidth].map((x) => clamp(Math.floor(this.spotAt([x, 0]).along), 0, this.steps));
  }

  /**
   * @param {number} step
   * @returns {number[]}
   */
  columnAt(step) {
    const { line, steps } = this;
    return [0, 1].map((axis) => Math.round(line[axis] + ((line[axis + 2] - line[axis]) * step) / steps));
  }

  /**
   * @param {number[]} pixel
   * @returns {number[]}
   */
  blockAt(pixel) {
    const { along, y } = this.spotAt(pixel);
    const [x, z] = this.columnAt(clamp(Math.floor(along), 0, this.steps));
    return [x, clamp(Math.floor(y), this.world.bottom, this.world.top - 1), z];
  }

  /**
   * The middle of a block, if the section goes through it.
   * @param {number[]} block
   * @returns {Spot | null}
   */
  spotOf([x, y, z]) {
    const [fromX, fromZ, toX, toZ] = this.line;
    const step = Math.abs(toX - fromX) === this.steps ? Math.abs(x - fromX) : Math.abs(z - fromZ);
    const isOnLine = step <= this.steps && String(this.columnAt(step)) === String([x, z]);
    return isOnLine && (toX !== fromX || toZ !== fromZ) ? { along: step + 0.5, y: y + 0.5 } : null;
  }
}
