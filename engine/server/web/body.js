// The player's body, which walks, jumps, swims and flies.

import { FLUID, PLANT, SOLID } from "./records.js";
import { moved } from "./terrain.js";

/**
 * @typedef {import("./page.js").Vector} Vector
 * @typedef {import("./page.js").World} World
 * @typedef {import("./terrain.js").Terrain} Terrain
 */

// In blocks, seconds and radians.
const [HALF_WIDTH, HEIGHT, EYES, REACH] = [0.3, 1.8, 1.62, 8];
const [WALKING, FLYING, SWIMMING, JUMP, TURNING] = [6, 24, 3, 9, 2];
const [GRAVITY, FASTEST_FALL] = [30, 50];
/** Short enough that nothing moves a whole block in one step. */
const STEP = 1 / 120;

const GAMES_BORDER = { min: [-30_000_000, -30_000_000], max: [29_999_999, 29_999_999] };

export class Body {
  /**
   * @param {Terrain} terrain
   * @param {World} world
   */
  constructor(terrain, { spawn, border }) {
    this.terrain = terrain;
    this.border = border;
    /** @type {Vector} */
    this.feet = moved(spawn, [0.5, 0, 0.5]);
    /** Whether it has yet to see that the blocks leave it room. */
    this.arriving = true;
    /** Clockwise from north, which is -z. */
    this.yaw = 0;
    this.pitch = -0.15;
    this.rise = 0;
    this.grounded = false;
    this.flying = false;
  }

  /**
   * Stays where it is in a world that may have changed meanwhile.
   * @param {World} world
   */
  rejoin({ border }) {
    this.border = border;
    this.feet = this.withinBorder(this.feet);
    this.arriving = true;
  }

  get eyes() {
    return moved(this.feet, [0, EYES, 0]);
  }

  /** @returns {Vector} */
  get gaze() {
    const level = Math.cos(this.pitch);
    return [Math.sin(this.yaw) * level, Math.sin(this.pitch), -Math.cos(this.yaw) * level];
  }

  /**
   * @param {number} right
   * @param {number} up
   */
  turn(right, up) {
    this.yaw += right;
    this.pitch = Math.max(-1.55, Math.min(1.55, this.pitch + up));
  }

  /**
   * @param {Set<string>} keys The codes of the keys that are down.
   * @param {number} seconds
   */
  advance(keys, seconds) {
    /** @type {(more: string, less: string) => number} */
    const axis = (more, less) => Number(keys.has(more)) - Number(keys.has(less));
    const turning = TURNING * seconds;
    this.turn(axis("ArrowRight", "ArrowLeft") * turning, axis("ArrowUp", "ArrowDown") * turning);
    if (this.arriving) this.climbOut();
    if (!this.terrain.knows(this.feet)) return;
    for (let left = seconds; left > 0; left -= STEP) {
      this.step(axis("KeyW", "KeyS"), axis("KeyD", "KeyA"), axis("Space", "ShiftLeft"), Math.min(left, STEP));
    }
  }

  /** Rises out of any blocks that it has arrived in, as far as they are known. */
  climbOut() {
    const { terrain } = this;
    while (this.arriving && terrain.knows(this.feet) && terrain.knows(this.eyes)) {
      const [x, y, z] = this.feet;
      this.arriving = [this.feet, this.eyes].some((point) => terrain.stateAt(point).shape === SOLID);
      if (this.arriving) this.feet = [x, Math.floor(y) + 1, z];
    }
  }

  /**
   * @param {Vector} point
   * @returns {Vector}
   */
  withinBorder([x, y, z]) {
    const { min, max } = this.border ?? GAMES_BORDER;
    /** @type {(at: number, axis: number) => number} */
    const inside = (at, axis) => Math.max(min[axis] + HALF_WIDTH, Math.min(at, max[axis] + 1 - HALF_WIDTH));
    return [inside(x, 0), y, inside(z, 1)];
  }

  /**
   * @param {number} ahead
   * @param {number} right
   * @param {number} up
   * @param {number} seconds
   */
  step(ahead, right, up, seconds) {
    const swimming = this.terrain.stateAt(this.feet).shape === FLUID;
    if (this.flying) this.rise = up * FLYING;
    else if (swimming) this.rise = (up || -0.3) * SWIMMING;
    else if (this.grounded && up > 0) this.rise = JUMP;
    else this.rise = Math.max(this.rise - GRAVITY * seconds, -FASTEST_FALL);

    const blocked = !this.shift([0, this.rise * seconds, 0]);
    this.grounded = blocked && this.rise < 0;
    if (blocked) this.rise = 0;

    const stride = ((this.flying ? FLYING : WALKING) * seconds) / (Math.hypot(ahead, right) || 1);
    const [sin, cos] = [Math.sin(this.yaw) * stride, Math.cos(this.yaw) * stride];
    for (const [x, z] of [[ahead * sin + right * cos, 0], [0, right * sin - ahead * cos]]) {
      // A ledge of one block is climbed without a jump.
      if ((x || z) && !this.shift([x, 0, z]) && (this.grounded || swimming)) this.shift([x, 1, z]);
    }
  }

  /**
   * Moves unless something is in the way. A body that has been built in may still rise out.
   * @param {Vector} step
   */
  shift(step) {
    const to = this.withinBorder(moved(this.feet, step));
    const isStraightUp = step[1] > 0 && !step[0] && !step[2];
    const free = this.fits(to) || (isStraightUp && !this.fits(this.feet));
    if (free) this.feet = to;
    return free;
  }

  /** @param {Vector} feet */
  fits(feet) {
    const sides = [-HALF_WIDTH, HALF_WIDTH];
    /** @param {Vector} corner */
    const isOpen = (corner) => this.terrain.stateAt(moved(feet, corner)).shape !== SOLID;
    return [0, HEIGHT / 2, HEIGHT].every((y) => sides.every((x) => sides.every((z) => isOpen([x, y, z]))));
  }

  /**
   * The block that the player looks at, and the open one before it.
   * @returns {{block: number[], before: number[]} | undefined}
   */
  target() {
    let before = this.eyes;
    for (let distance = 0; distance < REACH; distance += 0.01) {
      const point = moved(this.eyes, this.gaze, distance);
      if ([SOLID, PLANT].includes(this.terrain.stateAt(point).shape)) {
        return { block: point.map(Math.floor), before: before.map(Math.floor) };
      }
      before = point;
    }
    return undefined;
  }
}
