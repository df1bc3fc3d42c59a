// The page that lists the worlds and creates new ones.

import { api, element, persist, show, showError, tokenField, visibleId, walkLink } from "./page.js";

/** A world from a large pack takes a while to make. */
const CREATION_MS = 120_000;

const token = tokenField();
const id = element("id", HTMLInputElement);
const terrain = element("terrain", HTMLSelectElement);
const submit = element("submit", HTMLButtonElement);
const copies = element("copies", HTMLOptGroupElement);

async function listWorlds() {
  /** @type {import("./page.js").World[]} */
  const worlds = await api("worlds");
  const table = element("worlds", HTMLTableSectionElement);
  table.replaceChildren();
  for (const world of worlds) {
    const link = Object.assign(document.createElement("a"), { href: walkLink(world.id), textContent: visibleId(world.id) });
    const row = table.insertRow();
    for (const cell of [link, `${world.generator_name} (${world.generator})`, world.spawn.join(", ")]) {
      row.insertCell().append(cell);
    }
  }
}

async function listTerrains() {
  const choices = await api("generators");
  /** @param {{id: string, name: string}} choice */
  const option = (choice) => new Option(choice.name, choice.id);
  element("generators", HTMLOptGroupElement).replaceChildren(...choices.generators.map(option));
  copies.replaceChildren(...choices.test_worlds.map(option));
  terrain.value = choices.default;
}

async function create() {
  // A header can hold no others.
  if (/[^ -~]/.test(token.value.trim())) throw new Error("The token is wrong: it has characters outside ASCII.");
  show("message", "Creating the world…");
  const field = copies.contains(terrain.selectedOptions[0]) ? "copy_of" : "generator";
  const world = await api("worlds", {
    method: "POST",
    headers: { authorization: `Bearer ${token.value.trim()}`, "content-type": "application/json" },
    body: JSON.stringify({ id: id.value, [field]: terrain.value }),
    signal: AbortSignal.timeout(CREATION_MS),
  });
  id.value = "";
  await listWorlds();
  show("message", `Created ${visibleId(world.id)}.`);
}

element("create", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  submit.disabled = true;
  create()
    .catch(showError)
    .finally(() => (submit.disabled = false));
});
persist(() => Promise.all([listWorlds(), listTerrains()]));
