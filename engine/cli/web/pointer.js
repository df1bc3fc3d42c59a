// What is under the pointer, or in the middle of the map while the keyboard moves it.

import { getJson } from "./api.js";
import { brief, byId } from "./dom.js";
import { describePosition } from "./place.js";
import { Newest, pause } from "./task.js";

/** @typedef {import("./api.js").Ground} Ground */
/** @typedef {import("./api.js").Parameters} Parameters */

/** A moving pointer asks the server only once it has rested this long. */
const REST_MS = 30;

export class Pointer {
  /** @type {number[] | null} */
  #column = null;
  /** @type {Parameters | null} */
  #scene = null;
  #task = new Newest(() => showReadings("", ""));

  /** @param {L.Map} map */
  constructor(map) {
    this.map = map;
  }

  /** @param {Parameters | null} scene */
  show(scene) {
    this.#scene = scene;
    this.aim(this.#column);
  }

  /** @param {number[] | null} column */
  aim(column) {
    this.#column = column;
    byId("cursor-place").textContent = column ? describePosition(column) : "";
    if (!column || !this.#scene) {
      showReadings("", "");
      return this.#task.stop();
    }
    const scale = 2 ** -Math.min(this.map.getZoom(), 0);
    const parameters = { ...this.#scene, x: column[0], z: column[1], scale };
    this.#task.run(parameters, async (signal) => {
      showReadings("", "");
      await pause(REST_MS);
      /** @type {{ground: Ground | null, biome?: string, value?: number | string}} */
      const { ground, biome, value } = await getJson("column", parameters, signal);
      showReadings(ground ? describeGround(ground) : "", value === undefined ? (biome ?? "") : `value ${brief(value)}`);
    });
  }
}

/**
 * @param {string} ground
 * @param {string} layer
 */
function showReadings(ground, layer) {
  byId("cursor-ground").textContent = ground;
  byId("cursor-layer").textContent = layer;
}

/**
 * @param {Ground} ground
 * @returns {string}
 */
export function describeGround({ height, cover, depth }) {
  if (cover === "void") return "void";
  if (cover === "rock") return "inside rock";
  const floor = height === null ? "no ground" : `height ${height}`;
  return cover === "open" ? floor : `${floor}, under ${depth} block${depth === 1 ? "" : "s"} of ${cover}`;
}
