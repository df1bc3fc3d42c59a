// The panel that explains one block.

import { getJson } from "./api.js";
import { heightIn } from "./controls.js";
import { breakable, brief, byId, make } from "./dom.js";
import { columnOf, describePosition } from "./place.js";
import { describeGround } from "./pointer.js";
import { rowsOf } from "./rows.js";
import { Newest } from "./task.js";

/** @typedef {import("./api.js").Parameters} Parameters */
/** @typedef {import("./rows.js").Report} Report */

/**
 * @typedef {object} Answer
 * @property {import("./api.js").Ground | null} ground
 * @property {number | null} y The block's. A column of void has none.
 * @property {{state: string, biome: string | null, causes: string[]} | null} [made] What the block is, and why.
 * @property {Report} [terrain] Of the final density.
 * @property {Report} [layer] Of the function that the map shows.
 */

/** The significant digits of a value that stands alone. */
const DIGITS = 6;

export class Explanation {
  #task = new Newest();
  #y = byId("explain-y", HTMLInputElement);
  /** @type {number[]} */
  #column = [];

  /**
   * @param {import("./place.js").Go} go
   * @param {(block: number[] | null) => void} found Is told which block is explained.
   */
  constructor(go, found) {
    this.go = go;
    this.found = found;
    this.#y.onchange = () => {
      const [x, z] = this.#column;
      const y = heightIn(this.#y);
      go({ explain: y === null ? [x, z] : [x, y, z] });
    };
    byId("explain-close").onclick = () => {
      go({ explain: null });
      byId("map").focus();
    };
  }

  /**
   * @param {number[] | null} at A block, or a column, in which the block is the one that the map shows.
   * @param {Parameters | null} scene
   */
  show(at, scene) {
    if (!at || !scene) {
      byId("explain-title").textContent = "Nothing to explain";
      byId("explain-body").hidden = true;
      this.found(null);
      return this.#task.stop();
    }
    const [x, z] = columnOf(at);
    this.#column = [x, z];
    const parameters = { ...scene, x, z, block: at.length === 3 ? at[1] : null };
    this.#task.run(parameters, async (signal) => {
      byId("explain-title").textContent = describePosition(at);
      byId("explain-body").ariaBusy = "true";
      /** @type {Answer} */
      const answer = await getJson("explain", parameters, signal);
      const block = answer.y === null ? null : [x, answer.y, z];
      byId("explain-title").textContent = `${block ? "Block" : "Column"} at ${describePosition(block ?? [x, z])}`;
      this.#y.value = String(answer.y ?? "");
      this.#fill(answer, scene.layer);
      this.found(block);
    });
  }

  /**
   * @param {Answer} answer
   * @param {unknown} layerName
   */
  #fill({ ground, y, made, terrain, layer }, layerName) {
    Object.assign(byId("explain-body"), { hidden: false, ariaBusy: "false" });
    showFact("ground", ground && describeColumn(ground, y));
    showFact("block", made && [made.state, made.biome].filter(Boolean).join(" in "));
    showFact("terrain", terrain && describeDensity(terrain.volume_value));
    showFact("layer", layer && `${brief(layer.value ?? layer.volume_value, DIGITS)}, the value of ${layerName}`);
    byId("explain-causes").replaceChildren(...(made?.causes ?? []).map((cause) => make("li", ...breakable(cause))));

    const isInTerrain = terrain?.functions.some((row) => row.id === layerName);
    const reports = [terrain, isInTerrain ? undefined : layer].filter((report) => report !== undefined);
    byId("explain-table").hidden = !reports.length;
    byId("explain-rows").replaceChildren(...reports.map((report) => rowsOf(report, layerName, this.go)));
  }
}

/**
 * @param {string} name
 * @param {string | null | undefined} text Without one, the fact is left out.
 */
function showFact(name, text) {
  const fact = byId(`explain-${name}`);
  fact.replaceChildren(...breakable(text ?? ""));
  /** @type {HTMLElement} */ (fact.parentElement).hidden = !text;
}

/**
 * @param {import("./api.js").Ground} ground
 * @param {number | null} y
 */
function describeColumn(ground, y) {
  if (ground.cover === "void") return `void: this column has no block${y === null ? ". Give a y to see why." : ""}`;
  const isTopBlock = ground.cover !== "rock" && y !== null && y + 1 === ground.height;
  return describeGround(ground) + (isTopBlock ? ". This is its top block." : "");
}

/** @param {import("./rows.js").Density} density */
function describeDensity(density) {
  const isSolid = density === "inf" || Number(density) > 0;
  return `${brief(density, DIGITS)}, the final density as terrain reads it: ${isSolid ? "solid" : "open"}`;
}
