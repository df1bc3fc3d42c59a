// The map's tiles, which are fetched from the middle outward and redrawn in place.

import { getPicture, query } from "./api.js";
import { make } from "./dom.js";
import { setBusy, setFailure } from "./status.js";
import { reasonOf } from "./task.js";

/** A tile's side in pixels, as in the server. */
const SIDE = 128;

/** A browser has six connections to a server, and the rest must stay free for other requests. */
const AT_ONCE = 3;

/** @typedef {import("./api.js").Parameters} Parameters */
/** @typedef {{coords: L.Coords, canvas: HTMLCanvasElement, ready?: () => void}} Tile */

export class Tiles extends L.GridLayer {
  /** @type {Map<HTMLElement, Tile>} */
  #tiles = new Map();
  /** @type {Set<Tile>} */
  #waiting = new Set();
  /** @type {Map<Tile, AbortController>} */
  #loading = new Map();
  /** @type {Map<Tile, string>} Why each of them could not be drawn. */
  #failed = new Map();
  /** @type {Parameters | null} */
  #parameters = null;

  /** @param {L.GridLayerOptions} options */
  constructor(options) {
    super({ ...options, tileSize: SIDE, maxNativeZoom: 0, keepBuffer: 0, updateWhenZooming: false });
    this.on("tileunload", (event) => this.#forget(event.tile));
  }

  /**
   * Draws every tile again if the parameters are new, and else those that failed. The old pictures stay until then.
   * Null clears the map.
   * @param {Parameters | null} parameters
   */
  show(parameters) {
    const isNew = query(parameters ?? {}) !== query(this.#parameters ?? {});
    this.#parameters = parameters;
    if (isNew) this.#loading.forEach((request) => request.abort());
    for (const tile of isNew ? this.#tiles.values() : this.#failed.keys()) this.#waiting.add(tile);
    this.#failed.clear();
    if (isNew && !parameters) this.redraw();
    this.#fetchMore();
  }

  /**
   * @param {L.Coords} coords
   * @param {L.DoneCallback} done
   * @returns {HTMLElement}
   */
  createTile(coords, done) {
    const canvas = make("canvas");
    const tile = { coords, canvas, ready: () => done(undefined, canvas) };
    this.#tiles.set(canvas, tile);
    this.#waiting.add(tile);
    queueMicrotask(() => this.#fetchMore());
    return canvas;
  }

  /** @param {HTMLElement} element */
  #forget(element) {
    const tile = this.#tiles.get(element);
    if (!tile) return;
    this.#tiles.delete(element);
    this.#waiting.delete(tile);
    this.#failed.delete(tile);
    this.#loading.get(tile)?.abort();
    this.#report();
  }

  #report() {
    const [failure] = this.#failed.values();
    setBusy(this, this.#parameters ? this.#waiting.size + this.#loading.size : 0);
    setFailure(this, failure ?? null);
  }

  #fetchMore() {
    if (!this.#parameters) return this.#report();
    /** @type {(tile: Tile) => number} */
    const distance = ({ coords }) => {
      const middle = this._map.project(this._map.getCenter(), coords.z).divideBy(SIDE).subtract([0.5, 0.5]);
      return middle.distanceTo(coords) + (coords.z === this._tileZoom ? 0 : 1e3);
    };
    const free = [...this.#waiting].filter((tile) => !this.#loading.has(tile));
    for (const tile of free.sort((a, b) => distance(a) - distance(b)).slice(0, AT_ONCE - this.#loading.size)) {
      this.#fetch(tile, this.#parameters);
    }
    this.#report();
  }

  /**
   * @param {Tile} tile
   * @param {Parameters} parameters
   */
  async #fetch(tile, parameters) {
    const request = new AbortController();
    this.#waiting.delete(tile);
    this.#loading.set(tile, request);
    const { x, y: z, z: zoom } = tile.coords;
    try {
      const { picture } = await getPicture("tile.png", { ...parameters, x, z, scale: 2 ** -zoom }, request.signal);
      Object.assign(tile.canvas, { width: picture.width, height: picture.height });
      tile.canvas.getContext("2d")?.drawImage(picture, 0, 0);
      picture.close();
      tile.ready?.();
      tile.ready = undefined;
    } catch (error) {
      if (!request.signal.aborted) this.#failed.set(tile, reasonOf(error));
    }
    this.#loading.delete(tile);
    this.#fetchMore();
  }
}
