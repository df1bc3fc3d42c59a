// What the user is looking at, which lives in the URL.

import { query } from "./api.js";

/** The game's world border. */
export const BORDER = 30_000_000;

/** The layers that are not functions, as the server names them. */
export const SURFACE = "Surface";
export const BIOMES = "Biomes";

/** The plane of a function, unless the user chooses. */
export const DEFAULT_Y = 64;

/** @typedef {(change: Partial<Place>) => void} Go Changes what the user is looking at. */

/**
 * @typedef {object} Place
 * @property {string | null} seed
 * @property {string | null} dimension
 * @property {string | null} settings In place of the dimension's own.
 * @property {string | null} layer SURFACE, BIOMES, a function, or null for the heights.
 * @property {number | null} y The plane of a function or of the biomes, or the top of a map.
 * @property {number[] | null} range The values at the ends of a function's colours.
 * @property {number} x
 * @property {number} z
 * @property {number} zoom A pixel is 2 to the power of minus this many blocks.
 * @property {number[] | null} line The x and z of both ends of the cross-section.
 * @property {number[] | null} explain A block's x, y and z, or a column's x and z.
 */

/** @returns {Place} */
export function readPlace() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string, ...lengths: number[]) => number[] | null} */
  const numbers = (name, ...lengths) => {
    const list = (parameters.get(name) || undefined)?.split(",").map(Number) ?? [];
    return lengths.includes(list.length) && list.every((n) => Math.abs(n) <= BORDER) ? list.map(Math.floor) : null;
  };
  const range = parameters.get("range")?.split(",").map(Number) ?? [];
  return {
    seed: parameters.get("seed") || null,
    dimension: parameters.get("dimension") || null,
    settings: parameters.get("settings") || null,
    layer: parameters.get("layer") || null,
    y: numbers("y", 1)?.[0] ?? null,
    range: range.length === 2 && range.every(Number.isFinite) && range[0] <= range[1] ? range : null,
    x: numbers("x", 1)?.[0] ?? 0,
    z: numbers("z", 1)?.[0] ?? 0,
    zoom: numbers("zoom", 1)?.[0] ?? -2,
    line: numbers("line", 4),
    explain: numbers("explain", 2, 3),
  };
}

/**
 * Puts `place` in the URL, in place of what is there.
 * @param {Place} place
 */
export function writePlace(place) {
  history.replaceState(null, "", `#${query(place)}`);
}

/**
 * Puts `place` in the URL as a new step, from which Back returns.
 * @param {Place} place
 */
export function pushPlace(place) {
  if (query(place) !== query(readPlace())) history.pushState(null, "", `#${query(place)}`);
}

/**
 * Whether a layer is a function or a noise.
 * @param {string | null} layer
 * @returns {boolean}
 */
export function isFunction(layer) {
  return Boolean(layer) && layer !== SURFACE && layer !== BIOMES;
}

/**
 * The column or the block in what a user typed or pasted, such as `120 -40`, `x: 1.5 / 64 / -3` or the game's
 * `/tp` command, which ends in two angles.
 * @param {string} text
 * @returns {number[] | null}
 */
export function parsePosition(text) {
  const words = text.replace(/^\s*\/.*@\w/, "").replaceAll("−", "-");
  const numbers = (words.match(/-?\d+(\.\d+)?(e\d+)?/g) ?? []).map((number) => Math.floor(Number(number)));
  const position = numbers.slice(0, 3);
  return [2, 3, 5].includes(numbers.length) && position.every((n) => Math.abs(n) <= BORDER) ? position : null;
}

/**
 * @param {number[]} position A column, or a block.
 * @returns {number[]} Its x and z.
 */
export function columnOf(position) {
  return [position[0], position[position.length - 1]];
}

/**
 * @param {number[]} position A column, or a block.
 * @returns {string}
 */
export function describePosition(position) {
  const axes = position.length === 3 ? "xyz" : "xz";
  return position.map((coordinate, index) => `${axes[index]} ${coordinate}`).join(", ");
}

/**
 * The middle of a column on the map, whose latitude grows to the north, where z falls.
 * @param {number} x
 * @param {number} z
 * @returns {L.LatLng}
 */
export function toMap(x, z) {
  return L.latLng(-(z + 0.5), x + 0.5);
}

/**
 * The x and z of the column at a point of the map.
 * @param {L.LatLng} point
 * @returns {number[]}
 */
export function toColumn(point) {
  return [Math.floor(point.lng), Math.floor(-point.lat)];
}
