// What both pages need.

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {{id: string, generator: string, generator_name: string, min_y: number, height: number, spawn: Vector}} World
 */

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

/**
 * The JSON that a route answers with. A refusal is thrown, with the server's message.
 * @param {string} route
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function api(route, options) {
  const response = await fetch(`/api/v1/${route}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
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
