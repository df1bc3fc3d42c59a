// What is under the pointer: its column, and on the biome layer its biome.

import { Newest, get } from "./api.js";
import { byId } from "./dom.js";
import { toColumn } from "./place.js";

/** @typedef {import("./api.js").Parameters} Parameters */

/** A moving pointer asks for a biome only once it has rested this long. */
const REST_MS = 30;

export class Pointer {
  /** @type {number[] | null} */
  #column = null;
  /** @type {Parameters | null} */
  #biomes = null;

  /**
   * @param {L.Map} map
   * @param {(error: unknown) => void} fail
   */
  constructor(map, fail) {
    this.map = map;
    this.task = new Newest(fail);
    map.on("mousemove", (event) => this.#move(toColumn(event.latlng)));
    map.on("mouseout", () => this.#move(null));
  }

  /** @param {Parameters | null} scene The biome layer's, or null while another layer is shown. */
  nameBiomes(scene) {
    this.#biomes = scene;
    this.#move(this.#column);
  }

  /** @param {number[] | null} column */
  #move(column) {
    this.#column = column;
    byId("cursor").hidden = !column;
    byId("cursor-place").textContent = column?.join(", ") ?? "";
    if (!column || !this.#biomes) {
      byId("cursor-biome").textContent = "";
      return this.task.stop();
    }
    // At the tiles' own scale, the answer is the biome of the very pixel.
    const scale = 2 ** -Math.min(this.map.getZoom(), 0);
    const parameters = { ...this.#biomes, x: column[0], z: column[1], scale };
    this.task.run(parameters, async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
      byId("cursor-biome").textContent = await (await get("biome", parameters, signal)).json();
    });
  }
}
