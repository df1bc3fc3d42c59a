// The panel that explains one block.

import { Newest, get } from "./api.js";
import { brief, byId, make } from "./dom.js";
import { toMap } from "./place.js";

/** @typedef {import("./api.js").Parameters} Parameters */
/** @typedef {import("./place.js").Place} Place */
/** @typedef {number | string} Density */

/**
 * An item of `functions` in what `orogen explain --json` prints.
 * @typedef {object} Row
 * @property {string} id
 * @property {number} depth
 * @property {string | null} pack
 * @property {string | null} file
 * @property {Density | null} value
 * @property {Density[] | null} range
 * @property {number} cost
 * @property {boolean} read
 * @property {boolean} repeat
 * @property {boolean} first_nan
 * @property {{type: string, path: string, taken: Record<string, number>}[]} branches
 */

/**
 * @typedef {object} Report
 * @property {number[]} position
 * @property {Density} volume_value
 * @property {{path: string, position: number[]} | null} first_nan
 * @property {Row[]} functions
 * @property {{state: string, biome: string | null, causes: string[]} | null} [made] What the block is, and why.
 */

export class Explanation {
  #ring = L.circleMarker([0, 0], { radius: 7, color: "#fff", fillColor: "#e0245e", fillOpacity: 1, interactive: false });

  /**
   * @param {L.Map} map
   * @param {(change: Partial<Place>) => void} go
   * @param {(error: unknown) => void} fail
   */
  constructor(map, go, fail) {
    this.map = map;
    this.go = go;
    this.task = new Newest(fail);
    byId("explain-close").onclick = () => go({ explain: null });
  }

  /**
   * @param {number[] | null} at A block, or a column.
   * @param {Parameters} scene Has `y` or `top`, which find the block in a column.
   */
  show(at, scene) {
    if (!at) {
      byId("explain").hidden = true;
      this.#ring.remove();
      return this.task.stop();
    }
    const [x, z] = [at[0], at[at.length - 1]];
    this.#ring.setLatLng(toMap(x, z)).addTo(this.map);
    const parameters = { ...scene, x, z, ...(at.length === 3 && { y: at[1] }) };
    this.task.run(parameters, async (signal) => {
      /** @type {Report} */
      const report = await (await get("explain", parameters, signal)).json();
      byId("explain").hidden = false;
      byId("explain-title").textContent = `Block ${report.position.join(", ")}`;
      const { made } = report;
      byId("explain-block").textContent = made ? [made.state, made.biome].filter(Boolean).join(" in ") : "";
      byId("explain-causes").replaceChildren(...(made?.causes ?? []).map((cause) => make("li", cause)));
      byId("explain-summary").textContent =
        `As terrain reads it, the value is ${brief(report.volume_value, 6)}. Click a name to see it as a layer.`;
      const rows = document.createDocumentFragment();
      report.functions.forEach((row) => rows.append(this.#row(row, report)));
      byId("explain-rows").replaceChildren(rows);
    });
  }

  /**
   * @param {Row} row
   * @param {Report} report
   * @returns {HTMLElement}
   */
  #row(row, { position, first_nan }) {
    const name = make("button", row.id);
    name.title = [row.file, row.pack].filter(Boolean).join(" in ");
    name.onclick = () => this.go({ layer: row.id, y: position[1] });
    const about = make("td", name, !row.read ? " (not read)" : row.repeat ? " (again)" : "");
    for (const { type, path, taken } of row.branches) {
      const sides = Object.entries(taken);
      const chosen = sides.map(([field, count]) => (sides.length > 1 ? `${field} ×${count}` : field));
      const branch = about.appendChild(make("div", `${type} took ${chosen.join(", ")}`));
      branch.title = path;
    }
    if (row.first_nan && first_nan) {
      const text = `the first NaN comes from ${first_nan.path}, at ${first_nan.position.join(", ")}`;
      about.appendChild(make("div", text)).className = "nan";
    }

    const range = row.range?.map((end) => brief(end, 3)).join(" to ") ?? "none";
    const cost = row.read && !row.repeat ? `${(100 * row.cost).toFixed(1)}%` : "";
    const line = make("tr", about, make("td", brief(row.value ?? "?", 5)), make("td", range), make("td", cost));
    line.classList.toggle("unread", !row.read);
    line.style.setProperty("--depth", String(row.depth));
    line.style.setProperty("--cost", cost || "0%");
    return line;
  }
}
