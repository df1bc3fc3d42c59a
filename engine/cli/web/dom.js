// Elements of the page, and the numbers in them.

/**
 * The element of index.html with this id.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/**
 * A new element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * A number to a few significant digits. NaN and the infinities come as strings.
 * @param {number | string} value
 * @param {number} [digits]
 * @returns {string}
 */
export function brief(value, digits = 4) {
  if (typeof value === "string") return value;
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) >= 1e7 ? rounded.toExponential() : String(rounded);
}

/**
 * An id as text that can break into lines between its parts, so that it need not break within one.
 * @param {string} id
 * @returns {(Node | string)[]}
 */
export function breakable(id) {
  return id.split(/(?<=[:/])/).flatMap((part) => [part, make("wbr")]);
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} greatest
 * @returns {number}
 */
export function clamp(value, least, greatest) {
  return Math.max(least, Math.min(value, greatest));
}
