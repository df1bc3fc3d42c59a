// Keeps the page in step with the URL, the controls and the packs on disk.

import { Refusal, getJson, nextSave } from "./api.js";
import { Controls } from "./controls.js";
import { byId } from "./dom.js";
import { Explanation } from "./explain.js";
import { Layer } from "./layer.js";
import { Line } from "./line.js";
import { WorldMap } from "./map.js";
import { DEFAULT_Y, columnOf, isFunction, pushPlace, readPlace, writePlace } from "./place.js";
import { Pointer } from "./pointer.js";
import { Section } from "./section.js";
import { setLoaded, setLoading, setOffline } from "./status.js";
import { Newest } from "./task.js";

/** @typedef {import("./api.js").State} State */
/** @typedef {import("./place.js").Place} Place */

const RETRY_MS = 1000;

/** By this name the server knows what to keep loaded while the page is hidden. A reload keeps it. */
const page = (sessionStorage.page ??= String(Math.random()));

let place = readPlace();
/** Until the first answer, a bare URL stands for what the command line asked for. */
let bare = !location.hash;
/** @type {State | undefined} How the packs load for this place, once the server has said. */
let state;

const map = new WorldMap(amend, pick);
const layer = new Layer(map.leaflet, amend);
const line = new Line(map.leaflet, go);
const pointer = new Pointer(map.leaflet);
const section = new Section(go, (part) => line.highlight(part));
const explanation = new Explanation(go, (block) => section.mark(block));
const controls = new Controls(go);
const following = new Newest(lost);

/**
 * Changes what the user is looking at, as a step that Back undoes.
 * @type {import("./place.js").Go}
 */
function go(change) {
  const changesLayer = change.layer !== undefined && change.layer !== place.layer;
  place = { ...place, ...(changesLayer && { range: null }), ...change };
  pushPlace(place);
  arrange();
  if (change.x !== undefined) map.center(place);
  else if (change.line) map.reveal([change.line.slice(0, 2), change.line.slice(2)]);
  else if (change.explain) map.reveal([columnOf(change.explain)]);
  refresh();
}

/**
 * Changes the place within the current step, as panning does.
 * @type {import("./place.js").Go}
 */
function amend(change) {
  place = { ...place, ...change };
  writePlace(place);
  refresh();
}

/** @param {number[]} column One that the user chose on the map. */
function pick(column) {
  if (!line.takeClick(column)) go({ explain: column });
}

/** Shows what the URL says. */
function arrive() {
  place = readPlace();
  // The panels open first, since they take room from the map.
  arrange();
  map.center(place);
  refresh();
}

function arrange() {
  byId("section").hidden = !place.line;
  byId("explain").hidden = !place.explain;
  map.mark(place.explain && columnOf(place.explain));
  line.show(place.line);
}

function refresh() {
  follow();
  if (state) draw(state);
}

/** Asks for the packs' state now, and again after every save. A hidden page holds no connection. */
function follow() {
  if (document.hidden) return following.stop();
  const blocks = String(Boolean(place.line ?? place.explain));
  const interest = { dimension: place.dimension, settings: place.settings, layer: place.layer, blocks, page };
  following.run(interest, async (signal) => {
    state = undefined;
    while (!signal.aborted) {
      setLoading();
      const answer = await getJson("state", interest, signal);
      state = answer;
      setLoaded(answer);
      amend(commandLine(answer));
      await nextSave(answer.revision, signal);
    }
  });
}

/** @param {unknown} error */
function lost(error) {
  setOffline(error instanceof Refusal ? error.message : "");
  setTimeout(follow, RETRY_MS);
}

/**
 * What the command line chose and the URL does not say. It goes into the URL, which then means the same another day.
 * @param {State} state
 * @returns {Partial<Place>}
 */
function commandLine({ seed, world, settings, layer }) {
  const namesWorld = place.dimension ?? place.settings;
  const chosen = { ...(bare && { layer }), ...(!namesWorld && { dimension: world?.dimension ?? null, settings }) };
  bare = false;
  return { ...chosen, seed: place.seed ?? seed };
}

/** @param {State} state */
function draw(state) {
  controls.show(place, state);
  const world = { seed: place.seed, dimension: place.dimension, settings: place.settings };
  const y = isFunction(place.layer) ? (place.y ?? DEFAULT_Y) : place.y;
  const scene = state.version ? { ...world, layer: place.layer, y, version: state.version } : null;
  const blocks = { ...world, version: state.terrain_version };
  layer.show(scene, place);
  pointer.show(scene);
  section.show(place.line, state.terrain_version ? state.world : null, blocks);
  explanation.show(place.explain, scene && { ...scene, blocks_version: blocks.version });
}

map.watchAim((column) => {
  pointer.aim(column);
  line.aim(column);
});
document.addEventListener("visibilitychange", follow);
addEventListener("popstate", arrive);
arrive();
