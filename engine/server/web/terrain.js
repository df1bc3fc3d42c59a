// The sections that the player holds.

import { AIR, SECTION_BLOCKS, SOLID } from "./records.js";

/**
 * @typedef {import("./page.js").Vector} Vector
 * @typedef {import("./records.js").Blocks} Blocks
 * @typedef {import("./records.js").State} State
 * @typedef {Blocks & {position: Vector, arrival: number}} Section
 */

/** @type {Vector[]} */
export const DIRECTIONS = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/** @type {Blocks} */
export const SKY = { palette: [{ shape: AIR, color: [0, 0, 0], name: "minecraft:air" }], indices: null };
/** @type {Blocks} */
const UNKNOWN = { palette: [{ shape: SOLID, color: [0, 0, 0], name: "" }], indices: null };

/**
 * @param {Vector} from
 * @param {Vector} step
 * @param {number} [times]
 * @returns {Vector}
 */
export function moved([x, y, z], [dx, dy, dz], times = 1) {
  return [x + dx * times, y + dy * times, z + dz * times];
}

/**
 * Where a block is in its section's indices. Its coordinates may be the world's or the section's.
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
function place(x, y, z) {
  return ((z & 15) << 8) | ((x & 15) << 4) | (y & 15);
}

/**
 * @param {Blocks} blocks
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
export function stateIn({ palette, indices }, x, y, z) {
  return palette[indices ? indices[place(x, y, z)] : 0];
}

export class Terrain {
  constructor() {
    /** The y of the lowest section above the world. */
    this.top = Infinity;
    /** @type {import("./page.js").World["border"]} */
    this.border = null;
    /** @type {Map<string, Section>} */
    this.sections = new Map();
    /** @type {Set<string>} The keys of the sections whose pictures are out of date, oldest first. */
    this.stale = new Set();
  }

  /**
   * Forgets every section, as a new connection must.
   * @param {import("./page.js").World} world
   */
  restart(world) {
    this.top = (world.min_y + world.height) >> 4;
    this.border = world.border;
    for (const { position } of this.sections.values()) this.remove(position);
  }

  /** @param {Vector} section */
  isBeyondBorder([x, , z]) {
    if (!this.border) return false;
    const { min, max } = this.border;
    return [x, z].some((at, axis) => 16 * at < min[axis] || 16 * at > max[axis]);
  }

  /**
   * Whether the section at a point has arrived, or needs not.
   * @param {Vector} point
   */
  knows([x, y, z]) {
    return this.blocks([Math.floor(x) >> 4, Math.floor(y) >> 4, Math.floor(z) >> 4]) !== UNKNOWN;
  }

  /**
   * What has not arrived counts as solid, so the player neither falls into it nor sees faces against it.
   * @param {Vector} section
   * @returns {Blocks}
   */
  blocks(section) {
    return this.sections.get(String(section)) ?? (section[1] >= this.top ? SKY : UNKNOWN);
  }

  /** @param {Vector} point */
  stateAt(point) {
    const [x, y, z] = point.map(Math.floor);
    return stateIn(this.blocks([x >> 4, y >> 4, z >> 4]), x, y, z);
  }

  /**
   * @param {Vector} position
   * @param {Blocks} [blocks]
   */
  add(position, blocks = UNKNOWN) {
    this.sections.set(String(position), { ...blocks, position, arrival: performance.now() });
    this.touch(position);
  }

  /** @param {Vector} position */
  remove(position) {
    this.sections.delete(String(position));
    this.stale.add(String(position));
  }

  /**
   * @param {Vector} block
   * @param {State} state
   */
  set([x, y, z], state) {
    const section = this.sections.get(String([x >> 4, y >> 4, z >> 4]));
    if (!section) return;
    if (!section.palette.some(({ name }) => name === state.name)) section.palette = [...section.palette, state];
    section.indices ??= new Uint16Array(SECTION_BLOCKS);
    section.indices[place(x, y, z)] = section.palette.findIndex(({ name }) => name === state.name);
    this.touch(section.position);
  }

  /** @param {Vector} position */
  touch(position) {
    this.stale.add(String(position));
    for (const direction of DIRECTIONS) this.stale.add(String(moved(position, direction)));
  }
}
