// The table of the functions that a value comes from.

import { breakable, brief, make } from "./dom.js";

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
 * @property {Density | null} value
 * @property {Density} volume_value
 * @property {{path: string, position: number[]} | null} first_nan
 * @property {Row[]} functions
 */

/**
 * @param {Report} report
 * @param {unknown} layer The function that the map shows, whose rows stand out.
 * @param {import("./place.js").Go} go
 * @returns {DocumentFragment}
 */
export function rowsOf(report, layer, go) {
  const rows = document.createDocumentFragment();
  for (const row of report.functions) {
    rows.appendChild(rowOf(row, report, go)).classList.toggle("shown", row.id === layer);
  }
  return rows;
}

/**
 * @param {Row} row
 * @param {Report} report
 * @param {import("./place.js").Go} go
 * @returns {HTMLElement}
 */
function rowOf(row, { position, first_nan }, go) {
  const name = make("button", ...breakable(row.id));
  name.title = [row.file, row.pack].filter(Boolean).join(" in ");
  name.onclick = () => go({ layer: row.id, y: position[1] });
  const about = make("td", name, !row.read ? " (not\u00a0read)" : row.repeat ? " (again)" : "");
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
