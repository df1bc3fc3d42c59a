// What both pages need.

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {object} World
 * @property {string} id
 * @property {string} generator
 * @property {string} generator_name
 * @property {number} min_y
 * @property {number} height
 * @property {Vector} spawn
 * @property {{min: number[], max: number[]} | null} border The x and z of the first and last blocks inside it.
 */

export const UNREACHABLE = "The server cannot be reached. Is orogen serve still running?";

/** How long a request may take, unless it says otherwise. */
const PATIENCE_MS = 10_000;

/** How long to wait before trying a server again. */
export const RETRY_MS = 1000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${id}`);
}

/**
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/** @param {unknown} error */
export function showError(error) {
  show("message", error instanceof Error ? error.message : String(error));
}

/** The server's own account of why it does not do something. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason
   */
  constructor(status, reason) {
    super(`The server refused: ${reason}.`);
    this.reason = reason;
    this.status = status;
  }
}

/**
 * The JSON that a route answers with. What is thrown otherwise has a message for the user.
 * @param {string} route
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function api(route, options) {
  let response;
  try {
    response = await fetch(`/api/v1/${route}`, { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
  } catch (error) {
    const hangs = error instanceof DOMException && error.name === "TimeoutError";
    throw new Error(hangs ? "The server is not responding." : UNREACHABLE, { cause: error });
  }
  const answer = await response.json().catch(() => undefined);
  // What is not JSON comes from a proxy.
  if (answer === undefined) throw new Error(`${UNREACHABLE} Something in between answered with status ${response.status}.`);
  if (!response.ok) throw new Refusal(response.status, answer.message);
  return answer;
}

/**
 * A world's id as it is shown. One with characters that cannot be seen is quoted, and has them as escapes.
 * @param {string} id
 */
export function visibleId(id) {
  const unseen = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\S ]/gu;
  const escaped = id.replace(unseen, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return escaped === id && !/^$|^ | $| {2}/.test(id) ? id : `"${escaped}"`;
}

/**
 * Runs `work` again and again until it succeeds, and meanwhile shows why it does not.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function persist(work) {
  for (;;) {
    try {
      const result = await work();
      show("message", "");
      return result;
    } catch (error) {
      showError(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * The field for the token, which lasts from page to page until the tab is closed.
 * @returns {HTMLInputElement}
 */
export function tokenField() {
  const field = element("token", HTMLInputElement);
  field.value = sessionStorage.getItem("token") ?? "";
  field.addEventListener("input", () => sessionStorage.setItem("token", field.value));
  return field;
}

/**
 * The address of the page that walks a world.
 * @param {string} id
 */
export function walkLink(id) {
  return `/?${new URLSearchParams({ world: id })}`;
}
