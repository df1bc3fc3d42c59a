// What the map's colours mean.

import { brief, byId, make } from "./dom.js";

const TICKS = 5;

/**
 * @param {string} title
 * @param {[number, string][]} stops Evenly spaced values, each with its colour.
 * @param {boolean} fitted Whether the colours were fitted to the view, and can be again.
 */
export function showRamp(title, stops, fitted) {
  open(title, "ramp");
  byId("fit").hidden = !fitted;
  byId("legend-bar").style.background = `linear-gradient(to right, ${stops.map(([, colour]) => colour)})`;
  const ticks = Array.from({ length: TICKS }, (_, tick) => {
    const [value] = stops[Math.round((tick * (stops.length - 1)) / (TICKS - 1))];
    return make("span", brief(value, 3));
  });
  byId("legend-ticks").replaceChildren(...ticks);
}

/**
 * @param {string} title
 * @param {[string, string][]} entries Names, each with its colour.
 */
export function showList(title, entries) {
  open(title, "list");
  byId("fit").hidden = true;
  const items = entries.map(([name, colour]) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("li", swatch, name);
  });
  byId("legend-list").replaceChildren(...items);
}

/**
 * @param {string} title
 * @param {"ramp" | "list"} kind
 */
function open(title, kind) {
  byId("legend").hidden = false;
  byId("legend-title").textContent = title;
  byId("legend-bar").hidden = kind !== "ramp";
  byId("legend-ticks").hidden = kind !== "ramp";
  byId("legend-list").hidden = kind !== "list";
}
