// Keeps the page in step with the URL, the controls and the packs on disk.

import { Newest, Refusal, get } from "./api.js";
import { byId } from "./dom.js";
import { Explanation } from "./explain.js";
import { showList, showRamp } from "./legend.js";
import { BIOMES, BORDER, SURFACE, readPlace, toColumn, toMap, writePlace } from "./place.js";
import { Pointer } from "./pointer.js";
import { Section } from "./section.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("./api.js").State} State */
/** @typedef {import("./place.js").Place} Place */

/** The plane of a function, unless the user chooses. */
const DEFAULT_Y = 64;
/** The samples across the grid that the server makes a legend from. */
const LEGEND_GRID = 48;
const RETRY_MS = 1000;

const seed = byId("seed", HTMLInputElement);
const dimension = byId("dimension", HTMLSelectElement);
const settings = byId("settings", HTMLSelectElement);
const layer = byId("layer", HTMLSelectElement);
const height = byId("y", HTMLInputElement);

let place = readPlace();
/** Until the first answer, a bare URL stands for what the command line asked for. */
let bare = !location.hash;

const zooms = { minZoom: -8, maxZoom: 3 };
const bounds = L.latLngBounds(toMap(-BORDER, -BORDER), toMap(BORDER, BORDER));
const map = L.map("map", { ...zooms, crs: L.CRS.Simple, maxBounds: bounds, doubleClickZoom: false }).setView([0, 0], 0);
map.attributionControl.setPrefix('<a href="vendor/LICENSE-leaflet">Leaflet</a>');
center(place);
const showProgress = (/** @type {number} */ left) => showStatus(left ? `Drawing, ${left} to go` : "Up to date");
const tiles = new Tiles({ ...zooms, bounds }, showProgress, fail).addTo(map);
const section = new Section(map, go, fail);
const explanation = new Explanation(map, go, fail);
const pointer = new Pointer(map, fail);
const legend = new Newest(fail);
const following = new Newest(lost);
/** @type {State | undefined} */
let state;

/**
 * Changes what the user is looking at.
 * @param {Partial<Place>} change
 */
function go(change) {
  place = { ...place, ...change };
  writePlace(place);
  follow();
  if (state) draw(state);
}

/**
 * Puts a URL's position in the middle of the map. Its panels open first, since they take room from the map.
 * @param {Place} place
 */
function center({ x, z, zoom, line, explain }) {
  byId("section").hidden = !line;
  byId("explain").hidden = !explain;
  map.invalidateSize({ pan: false });
  map.setView(toMap(x, z), zoom, { animate: false });
}

/** Asks for the packs' state now, and again after every save. A hidden page holds no connection. */
function follow() {
  if (document.hidden) return following.stop();
  const choice = { dimension: place.dimension, settings: place.settings, layer: place.layer, section: place.line && "true" };
  following.run(choice, async (signal) => {
    for (state = undefined; ; await get("changes", { revision: state.revision }, signal)) {
      state = /** @type {State} */ (await (await get("state", choice, signal)).json());
      const defaults = commandLine(state);
      bare = false;
      if (Object.values(defaults).some(Boolean)) return go(defaults);
      place.seed ??= state.seed;
      writePlace(place);
      draw(state);
    }
  });
}

/**
 * What the command line chose and the URL does not say. It goes into the URL, which then means the same another day.
 * @param {State} state
 * @returns {Partial<Place>}
 */
function commandLine({ world, settings, layer }) {
  const namesWorld = place.dimension ?? place.settings;
  return { ...(bare && { layer }), ...(!namesWorld && { dimension: world?.dimension ?? null, settings }) };
}

/**
 * @param {string | null} layer
 * @returns {boolean}
 */
function isFunction(layer) {
  return Boolean(layer) && layer !== SURFACE && layer !== BIOMES;
}

/** @param {State} state */
function draw(state) {
  showControls(state);
  showError(state.version ? "This does not load, so the map is of the last good save." : "This does not load.", state.error);
  byId("warnings").hidden = !state.warnings.length;
  byId("warnings-title").textContent = `${state.warnings.length} warning${state.warnings.length === 1 ? "" : "s"}`;
  byId("warnings-text").textContent = state.warnings.join("\n\n");

  const world = { seed: place.seed, dimension: place.dimension, settings: place.settings };
  const scene = { ...world, layer: place.layer, version: state.version };
  const y = isFunction(place.layer) ? (place.y ?? DEFAULT_Y) : place.y;
  drawMap(state.version ? { ...scene, y } : null);
  pointer.nameBiomes(state.version && place.layer === BIOMES ? { ...scene, y } : null);
  section.show(place.line, state.terrain_version ? state.world : null, { ...world, version: state.terrain_version });
  explanation.show(state.version ? place.explain : null, { ...scene, [isPlane() ? "y" : "top"]: y });
}

/** Whether the layer's y is a plane to read, and not the top of a map. */
function isPlane() {
  return isFunction(place.layer) || place.layer === BIOMES;
}

/** @param {import("./api.js").Parameters | null} scene */
function drawMap(scene) {
  // A function's tiles wait for its legend, which fits their colours.
  const fitted = isFunction(place.layer);
  if (!scene || !fitted) tiles.show(scene);
  if (!scene || place.layer === SURFACE) {
    byId("legend").hidden = true;
    return legend.stop();
  }
  const scale = Math.ceil((map.getSize().x * 2 ** -map.getZoom()) / LEGEND_GRID);
  const area = { ...scene, x: place.x, z: place.z, scale };
  if (place.layer === BIOMES) {
    const title = scene.y === null ? "Biomes at the surface" : `Biomes at y = ${scene.y}`;
    return legend.run(area, async (signal) => showList(title, await (await get("legend", area, signal)).json()));
  }
  legend.run(scene, async (signal) => {
    /** @type {[number, string][]} */
    const stops = await (await get("legend", area, signal)).json();
    showRamp(fitted ? `${scene.layer} at y = ${scene.y}` : "Height of the ground", stops, fitted);
    if (fitted) tiles.show({ ...scene, least: stops[0][0], greatest: stops[stops.length - 1][0] });
  });
}

/** @param {State} state */
function showControls(state) {
  const shown = place.dimension ?? state.world?.dimension;
  document.title = ["Orogen", shown ?? place.settings, state.game].filter(Boolean).join(" · ");
  offer(dimension, state.dimensions, shown ?? "", "None");
  offer(settings, ["", ...state.all_settings], place.settings ?? "", "Its own");
  offer(layer, ["", SURFACE, BIOMES, ...state.layers], place.layer ?? "", "Heights");
  // A save must not undo what the user is typing.
  if (document.activeElement !== seed) seed.value = place.seed ?? "";
  if (document.activeElement !== height) height.value = String(place.y ?? "");
  height.placeholder = isFunction(place.layer) ? String(DEFAULT_Y) : "surface";
  byId("y-label").textContent = isPlane() ? "At y" : "Up to y";
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string} chosen
 * @param {string} blank The label of the empty value.
 */
function offer(select, values, chosen, blank) {
  select.replaceChildren();
  new Set([...values, chosen]).forEach((value) => select.add(new Option(value || blank, value)));
  select.value = chosen;
}

/** @param {string} text */
function showStatus(text) {
  byId("status").textContent = text;
}

/**
 * @param {string} title
 * @param {string | null} text
 */
function showError(title, text) {
  byId("error").hidden = text === null;
  byId("error-title").textContent = title;
  byId("error-text").textContent = text;
}

/** @param {unknown} error */
function fail(error) {
  // A lost connection also ends the wait for changes, which reports it.
  if (error instanceof Refusal && !state?.error) showError("This cannot be drawn.", error.message);
}

/** @param {unknown} error */
function lost(error) {
  showError("The server does not answer. Is orogen view still running?", error instanceof Refusal ? error.message : "");
  setTimeout(follow, RETRY_MS);
}

seed.onchange = () => go({ seed: seed.value.trim() || (state?.seed ?? null) });
dimension.onchange = () => go({ dimension: dimension.value || null, settings: null });
// Settings alone choose the dimension that names them.
settings.onchange = () => go({ dimension: settings.value ? null : dimension.value || null, settings: settings.value || null });
layer.onchange = () => go({ layer: layer.value || null, y: isFunction(layer.value) ? place.y : null });
height.onchange = () => go({ y: height.value === "" ? null : Math.floor(height.valueAsNumber) });
byId("fit").onclick = () => {
  legend.stop();
  go({});
};

map.on("click", (event) => section.takeClick(toColumn(event.latlng)) || go({ explain: toColumn(event.latlng) }));
map.on("moveend", () => {
  const [x, z] = toColumn(map.getCenter());
  place = { ...place, x, z, zoom: map.getZoom() };
  writePlace(place);
  // Its legend lists what is in view.
  if (state && place.layer === BIOMES) draw(state);
});
new ResizeObserver(() => map.invalidateSize({ pan: false })).observe(byId("map"));
document.addEventListener("visibilitychange", follow);
addEventListener("hashchange", () => {
  const typed = readPlace();
  center(typed);
  go(typed);
});
follow();
