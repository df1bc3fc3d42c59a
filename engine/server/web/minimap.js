// Shows from above which sections the player holds, and flashes those that have just arrived.

import { AIR } from "./records.js";
import { GLOW } from "./scene.js";
import { stateIn } from "./terrain.js";

/**
 * The colour of the highest block in the middle of a section, if there is one.
 * @param {import("./terrain.js").Section} section
 */
function topColor(section) {
  for (let y = 15; y >= 0; y--) {
    const { shape, color } = stateIn(section, 8, y, 8);
    if (shape !== AIR) return color;
  }
  return undefined;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./body.js").Body} body
 * @param {number} radius
 * @param {number} now
 */
export function drawMinimap(pen, { terrain, feet, yaw }, radius, now) {
  const side = pen.canvas.width;
  const cell = side / (2 * radius + 2);
  pen.reset();
  pen.translate(side / 2, side / 2);

  /** @type {Map<string, {x: number, z: number, y: number, color: number[], arrival: number}>} */
  const columns = new Map();
  for (const section of terrain.sections.values()) {
    const [x, y, z] = section.position;
    const column = columns.get(`${x},${z}`) ?? { x, z, y: -Infinity, color: [70, 78, 92], arrival: 0 };
    const color = y > column.y && topColor(section);
    if (color) Object.assign(column, { y, color });
    column.arrival = Math.max(column.arrival, section.arrival);
    columns.set(`${x},${z}`, column);
  }
  for (const { x, z, color, arrival } of columns.values()) {
    for (const fill of [`rgb(${color})`, `rgba(255,217,102,${1 - (now - arrival) / GLOW})`]) {
      pen.fillStyle = fill;
      pen.fillRect((x - feet[0] / 16) * cell, (z - feet[2] / 16) * cell, cell - 1, cell - 1);
    }
  }

  pen.rotate(yaw);
  const arrow = new Path2D("M0-8L6 7L0 3L-6 7Z");
  pen.fillStyle = "white";
  pen.fill(arrow);
  pen.stroke(arrow);
}
