// Requests to the server.

/** @typedef {Record<string, string | number | number[] | null | undefined>} Parameters */
/** @typedef {{dimension: string | null, settings: string, min_y: number, height: number}} World */

/**
 * @typedef {object} State
 * @property {number} revision Changes with every save.
 * @property {number | null} version The revision at which the layer last loaded.
 * @property {number | null} terrain_version The same for the blocks.
 * @property {string | null} error
 * @property {string[]} warnings
 * @property {string | null} game
 * @property {string} seed The command line's.
 * @property {string | null} settings The command line's.
 * @property {string | null} layer The command line's.
 * @property {string[]} layers The names of the functions.
 * @property {string[]} noises The names of the noises, as functions.
 * @property {string[]} dimensions
 * @property {string[]} all_settings
 * @property {World | null} world
 */

/**
 * The top of a column. Its `height` is one above the highest solid block, and `depth` that of the fluid on it.
 * @typedef {{height: number | null, cover: "open" | "water" | "lava" | "rock" | "void", depth: number}} Ground
 */

/** The server answers a wait for changes every two seconds, so one that is silent for this long hangs. */
const SILENCE_MS = 8000;

/** The server's own account of why it cannot answer. */
export class Refusal extends Error {}

/**
 * A query string without the parameters that have no value.
 * @param {Parameters} parameters
 * @returns {string}
 */
export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text.replace(/%2C|%2F|%3A/g, decodeURIComponent);
}

/**
 * @param {string} route
 * @param {Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<Response>}
 */
async function get(route, parameters, signal) {
  const response = await fetch(`${route}?${query(parameters)}`, { signal });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/**
 * @param {string} route
 * @param {Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function getJson(route, parameters, signal) {
  const answer = await (await get(route, parameters, signal)).json();
  signal.throwIfAborted();
  return answer;
}

/**
 * @param {string} route
 * @param {Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<{picture: ImageBitmap, headers: Headers}>}
 */
export async function getPicture(route, parameters, signal) {
  const response = await get(route, parameters, signal);
  const picture = await createImageBitmap(await response.blob());
  signal.throwIfAborted();
  return { picture, headers: response.headers };
}

/**
 * Waits until the packs are no longer at `revision`. It fails if the server stops or hangs.
 * @param {number} revision
 * @param {AbortSignal} signal
 */
export async function nextSave(revision, signal) {
  let latest = revision;
  while (latest === revision) {
    latest = await getJson("changes", { revision }, AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]));
  }
}
