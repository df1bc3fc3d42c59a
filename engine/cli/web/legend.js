// What the map's colours mean.

import { brief, byId, make } from "./dom.js";

const TICKS = 5;

/**
 * @param {string} title
 * @param {[number, string][]} stops Evenly spaced values, each with its colour.
 * @param {boolean} fitted Whether the colours were fitted to the view, and can be again.
 */
export function showLegend(title, stops, fitted) {
  byId("legend").hidden = false;
  byId("fit").hidden = !fitted;
  byId("legend-title").textContent = title;
  byId("legend-bar").style.background = `linear-gradient(to right, ${stops.map(([, colour]) => colour)})`;
  const ticks = Array.from({ length: TICKS }, (_, tick) => {
    const [value] = stops[Math.round((tick * (stops.length - 1)) / (TICKS - 1))];
    return make("span", brief(value, 3));
  });
  byId("legend-ticks").replaceChildren(...ticks);
}
