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
 * @property {string[]} dimensions
 * @property {string[]} all_settings
 * @property {World | null} world
 */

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
export async function get(route, parameters, signal) {
  const response = await fetch(`${route}?${query(parameters)}`, { signal });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/**
 * @param {string} route
 * @param {Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<ImageBitmap>}
 */
export async function getPicture(route, parameters, signal) {
  const picture = await createImageBitmap(await (await get(route, parameters, signal)).blob());
  signal.throwIfAborted();
  return picture;
}

/** A task of which only the newest run matters. */
export class Newest {
  #controller = new AbortController();
  /** @type {string | undefined} */
  #key;

  /** @param {(error: unknown) => void} fail Is told why the newest run failed. */
  constructor(fail) {
    this.fail = fail;
  }

  /**
   * Stops the last run and starts `work`, unless the last run had the same parameters and did not fail.
   * @param {Parameters} parameters
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  run(parameters, work) {
    if (this.#key === query(parameters)) return;
    this.stop();
    this.#key = query(parameters);
    const { signal } = this.#controller;
    work(signal).catch((error) => {
      if (signal.aborted) return;
      this.#key = undefined;
      this.fail(error);
    });
  }

  stop() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#key = undefined;
  }
}
