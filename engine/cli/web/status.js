// Says whether what the page shows is what the packs hold now, and if not, why.

import { byId } from "./dom.js";

/** @typedef {{text: string, tone: "good" | "busy" | "bad", title?: string, details?: string}} Verdict */

/** @type {Map<object, number>} How many requests each part of the page is waiting for. */
const busy = new Map();
/** @type {Map<object, string>} */
const failures = new Map();
/** @type {import("./api.js").State | undefined} */
let packs;
let isLoading = true;
/** @type {string | null} */
let offline = null;
let isDue = false;

/**
 * @param {object} part
 * @param {number} requests
 */
export function setBusy(part, requests) {
  busy.set(part, requests);
  update();
}

/**
 * @param {object} part
 * @param {string | null} reason Why it could not be drawn, or null if it could.
 */
export function setFailure(part, reason) {
  if (reason === null) failures.delete(part);
  else failures.set(part, reason);
  update();
}

/** Notes that the packs are being read again. */
export function setLoading() {
  isLoading = true;
  update();
}

/** @param {import("./api.js").State} state How the packs have loaded. */
export function setLoaded(state) {
  packs = state;
  isLoading = false;
  offline = null;
  const { warnings } = state;
  byId("warnings").hidden = !warnings.length;
  byId("warnings-title").textContent = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
  byId("warnings-text").textContent = warnings.join("\n\n");
  update();
}

/** @param {string} details */
export function setOffline(details) {
  offline = details;
  update();
}

/** @returns {Verdict} */
function judge() {
  if (offline !== null) {
    const title = "The server does not answer. Is orogen view still running?";
    return { text: "Not connected", tone: "bad", title, details: offline };
  }
  if (packs?.error) {
    const title = packs.version ? "This does not load, so the map is of the last good save." : "This does not load.";
    return { text: packs.version ? "Showing the last good save" : "Does not load", tone: "bad", title, details: packs.error };
  }
  if (isLoading) return { text: "Loading", tone: "busy" };
  const [failure] = failures.values();
  if (failure !== undefined) return { text: "Not all is drawn", tone: "bad", title: "This cannot be drawn.", details: failure };
  const left = requestsLeft();
  return left ? { text: `Drawing, ${left} to go`, tone: "busy" } : { text: "Up to date", tone: "good" };
}

function requestsLeft() {
  return [...busy.values()].reduce((sum, requests) => sum + requests, 0);
}

/** It waits for the current step to end, so that nothing shows between one task's end and the next one's start. */
function update() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    const { text, tone, title, details } = judge();
    setText("status", text);
    byId("status").className = tone;
    byId("map").ariaBusy = String(isLoading || requestsLeft() > 0);
    byId("error").hidden = !title;
    setText("error-title", title ?? "");
    setText("error-text", details ?? "");
  });
}

/**
 * Leaves equal text alone, or it would lose its selection and be read aloud again.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
