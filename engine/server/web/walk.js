// The page that walks a world: its header, and the choice of the world.

import { api, element, persist, show, showError, tokenField, visibleId, walkLink } from "./page.js";
import { Visit } from "./visit.js";

/** @typedef {import("./page.js").World} World */

const query = new URLSearchParams(location.search);
const canvas = element("view", HTMLCanvasElement);
const radius = element("radius", HTMLInputElement);
const token = tokenField();

/**
 * Sets the slider to the radius that the player chose, as far as the server allows it.
 * @param {import("./connection.js").Hello} hello
 */
function adaptRadius(hello) {
  const chosen = query.get("radius") ?? sessionStorage.getItem("radius") ?? "";
  radius.max = String(hello.max_radius);
  radius.value = /^\d+$/.test(chosen) ? chosen : String(hello.radius);
  show("radius-shown", radius.value);
}

/** The URL keeps it for a reload or a link, and the tab for another world. */
function keepRadius() {
  query.set("radius", radius.value);
  history.replaceState(null, "", `?${query}`);
  sessionStorage.setItem("radius", radius.value);
}

function watchHeader() {
  radius.oninput = () => show("radius-shown", radius.value);
  radius.onchange = keepRadius;
  radius.onpointerup = () => canvas.focus();
  for (const field of [radius, token]) {
    field.onkeydown = ({ key }) => (key === "Enter" || key === "Escape" ? canvas.focus() : undefined);
  }
}

async function start() {
  watchHeader();
  /** @type {World[]} */
  const worlds = await persist(() => api("worlds"));
  const id = query.get("world") ?? worlds[0].id;
  const chooser = element("world", HTMLSelectElement);
  chooser.append(...worlds.map((world) => new Option(visibleId(world.id), world.id)));
  chooser.value = id;
  chooser.onchange = () => location.assign(walkLink(chooser.value));

  if (!worlds.some((world) => world.id === id)) throw new Error(`There is no world ${visibleId(id)}.`);
  document.title = `${visibleId(id)} · Orogen`;
  new Visit(id, { adapt: adaptRadius, radius: () => radius.valueAsNumber, token: () => token.value.trim() });
}

start().catch(showError);
