// What the map's colours mean.

import { breakable, brief, byId, make } from "./dom.js";

/**
 * @typedef {object} Legend
 * @property {[number, string][] | null} [stops] Evenly spaced values, each with its colour.
 * @property {[string, string][] | null} [entries] Names, each with its colour.
 * @property {number[] | null} [seen] The least and the greatest value of a function in view.
 */

const TICKS = 5;

/** Values that pass the colours by less than this share of their range are not worth a remark. */
const SLACK = 0.1;

/**
 * @param {string} title
 * @param {Legend} legend
 * @param {boolean} fitted Whether the colours were fitted to the view, and can be again.
 */
export function showLegend(title, { stops, entries, seen }, fitted) {
  byId("legend").hidden = false;
  byId("legend-title").replaceChildren(...breakable(title));
  byId("legend-ramp").hidden = !stops;
  byId("legend-fit").hidden = !fitted;
  byId("legend-list").replaceChildren(...(entries ?? []).map(item));
  if (stops) showRamp(stops);
  if (stops && fitted) showSeen(seen, stops[0][0], stops[stops.length - 1][0]);
}

/** @param {[string, string]} entry */
function item([name, colour]) {
  const swatch = make("i");
  swatch.style.background = colour;
  return make("li", swatch, make("span", ...breakable(name)));
}

/** @param {[number, string][]} stops */
function showRamp(stops) {
  byId("legend-bar").style.background = `linear-gradient(to right, ${stops.map(([, colour]) => colour)})`;
  const ticks = Array.from({ length: TICKS }, (_, tick) => {
    const [value] = stops[Math.round((tick * (stops.length - 1)) / (TICKS - 1))];
    return make("span", brief(value, 3));
  });
  byId("legend-ticks").replaceChildren(...ticks);
}

/**
 * @param {Legend["seen"]} seen
 * @param {number} least The value at one end of the colours.
 * @param {number} greatest
 */
function showSeen(seen, least, greatest) {
  const slack = SLACK * (greatest - least || Math.abs(greatest));
  const isBeyond = Boolean(seen && (seen[0] < least - slack || seen[1] > greatest + slack));
  const values = seen?.map((end) => brief(end, 3)).join(" to ") ?? "no finite value";
  byId("legend-seen").textContent = `In view: ${values}${isBeyond ? ", past these colours" : ""}`;
  byId("legend-seen").classList.toggle("beyond", isBeyond);
}
