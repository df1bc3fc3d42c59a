// The layer on the map: its tiles, and its legend.

import { getJson } from "./api.js";
import { byId } from "./dom.js";
import { showLegend } from "./legend.js";
import { EXTENT } from "./map.js";
import { BIOMES, SURFACE, isFunction } from "./place.js";
import { Newest } from "./task.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("./api.js").Parameters} Parameters */
/** @typedef {import("./legend.js").Legend} Legend */

/** The samples across the grid that the server makes a legend from. */
const LEGEND_GRID = 48;

/** The significant digits of a range in the URL, which are those of the game's floats. */
const RANGE_DIGITS = 7;

export class Layer {
  #tiles = new Tiles(EXTENT);
  #legend = new Newest();

  /**
   * @param {L.Map} map
   * @param {import("./place.js").Go} amend
   */
  constructor(map, amend) {
    this.map = map;
    this.amend = amend;
    this.#tiles.addTo(map);
    byId("fit").onclick = () => amend({ range: null });
  }

  /**
   * A function's colours are fitted to the view when it is chosen, and then stay, so that an edit shows in them.
   * @param {Parameters | null} scene
   * @param {import("./place.js").Place} place
   */
  show(scene, { layer, range, x, z }) {
    const colours = isFunction(layer) && range ? { least: range[0], greatest: range[1] } : {};
    const needsFit = isFunction(layer) && !range;
    if (!scene || !needsFit) this.#tiles.show(scene && { ...scene, ...colours });
    if (!scene || layer === SURFACE) {
      byId("legend").hidden = true;
      return this.#legend.stop();
    }

    const scale = Math.max(1, Math.ceil((this.map.getSize().x * 2 ** -this.map.getZoom()) / LEGEND_GRID));
    // The legend of the heights is the same everywhere.
    const area = layer ? { x, z, scale } : { x: 0, z: 0, scale: 1 };
    const parameters = { ...scene, ...colours, ...area };
    this.#legend.run(parameters, async (signal) => {
      /** @type {Legend} */
      const legend = await getJson("legend", parameters, signal);
      showLegend(titleOf(scene), legend, isFunction(layer));
      if (needsFit) this.amend({ range: (legend.seen ?? [0, 0]).map((end) => Number(end.toPrecision(RANGE_DIGITS))) });
    });
  }
}

/** @param {Parameters} scene */
function titleOf({ layer, y }) {
  if (!layer) return y === null ? "Height of the ground" : `The ground up to y = ${y}`;
  return layer === BIOMES && y === null ? "Biomes at the surface" : `${layer} at y = ${y}`;
}
