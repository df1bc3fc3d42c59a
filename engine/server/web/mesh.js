// Turns a section into the triangles of its visible faces.

import { AIR, FLUID, PLANT, SOLID } from "./records.js";
import { DIRECTIONS, moved, stateIn } from "./terrain.js";

/** A vertex is x, y and z in these parts of a block, an unused byte, and red, green, blue and alpha. */
export const PARTS = 8;
export const VERTEX_BYTES = 8;

/** The least and greatest corner of the box that each shape is drawn as. */
const BOXES = {
  [SOLID]: [[0, 0, 0], [8, 8, 8]],
  [FLUID]: [[0, 0, 0], [8, 8, 8]],
  [PLANT]: [[3, 0, 3], [5, 4, 5]],
};

/** For each direction, its light and the corners of two triangles that are anticlockwise from outside. */
const FACES = DIRECTIONS.map((direction, index) => {
  const [axis, outward] = [index >> 1, 1 - (index & 1)];
  const corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(([u, v]) => {
    const corner = outward ? [1, u, v] : [0, v, u];
    return [0, 1, 2].map((coordinate) => corner[(coordinate - axis + 3) % 3]);
  });
  return { direction, corners, light: [0.8, 0.7, 1, 0.5, 0.86, 0.62][index] };
});

/**
 * @param {import("./terrain.js").Terrain} terrain
 * @param {import("./terrain.js").Section} section
 * @returns {Uint8Array[]} The opaque vertices, and those of fluids.
 */
export function mesh(terrain, section) {
  /** @type {number[][]} */
  const layers = [[], []];
  if (section.palette.every(({ shape }) => shape === AIR)) return [];
  for (const { direction, corners, light } of FACES) {
    const [dx, dy, dz] = direction;
    const neighbour = terrain.blocks(moved(section.position, direction));
    for (let place = 0; place < 4096; place++) {
      const [x, y, z] = [(place >> 4) & 15, place & 15, place >> 8];
      const { shape, color } = stateIn(section, x, y, z);
      if (shape === AIR) continue;
      const outside = ((x + dx) | (y + dy) | (z + dz)) & 16;
      const beside = stateIn(outside ? neighbour : section, x + dx, y + dy, z + dz).shape;
      if (shape !== PLANT && (beside === SOLID || beside === shape)) continue;

      const box = BOXES[shape] ?? BOXES[SOLID];
      const tint = [...color.map((channel) => channel * light), shape === FLUID ? 190 : 255];
      for (const [i, j, k] of corners) {
        const position = [x * PARTS + box[i][0], y * PARTS + box[j][1], z * PARTS + box[k][2]];
        layers[Number(shape === FLUID)].push(...position, 0, ...tint);
      }
    }
  }
  return layers.map((bytes) => Uint8Array.from(bytes));
}
