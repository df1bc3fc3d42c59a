// The header's fields.

import { byId, make } from "./dom.js";
import { BIOMES, BORDER, DEFAULT_Y, SURFACE, columnOf, isFunction, parsePosition } from "./place.js";

/** @typedef {import("./api.js").State} State */
/** @typedef {import("./place.js").Place} Place */

const POSITION_HELP = `Write x and z, or x, y and z, each within ${BORDER.toLocaleString("en")} of 0.`;

/** What tells a noise from a function in the URL. In the list its heading does. */
const NOISE_PREFIX = /^noise\//;

export class Controls {
  #seed = byId("seed", HTMLInputElement);
  #dimension = byId("dimension", HTMLSelectElement);
  #settings = byId("settings", HTMLSelectElement);
  #layer = byId("layer", HTMLSelectElement);
  #y = byId("y", HTMLInputElement);
  #position = byId("go-to", HTMLInputElement);
  /** @type {Map<HTMLElement, string>} What each field was last given. */
  #given = new Map();
  #defaultSeed = "";

  /** @param {import("./place.js").Go} go */
  constructor(go) {
    this.#seed.onchange = () => go({ seed: this.#seed.value.trim() || this.#defaultSeed });
    this.#dimension.onchange = () => go({ dimension: this.#dimension.value || null, settings: null });
    this.#settings.onchange = () => {
      const settings = this.#settings.value || null;
      // Settings alone choose the dimension that names them.
      go({ dimension: settings ? null : this.#dimension.value || null, settings });
    };
    this.#layer.onchange = () => go({ layer: this.#layer.value || null, ...(!isFunction(this.#layer.value) && { y: null }) });
    this.#y.onchange = () => go({ y: heightIn(this.#y) });
    this.#position.oninput = () => this.#position.setCustomValidity("");
    this.#position.onkeydown = ({ key }) => {
      if (key !== "Enter") return;
      const position = parsePosition(this.#position.value);
      this.#position.setCustomValidity(position ? "" : POSITION_HELP);
      if (!position) return void this.#position.reportValidity();
      const [x, z] = columnOf(position);
      go({ x, z, explain: position });
    };
  }

  /**
   * @param {Place} place
   * @param {State} state
   */
  show(place, state) {
    const dimension = place.dimension ?? state.world?.dimension ?? "";
    document.title = ["Orogen", dimension || place.settings, state.game].filter(Boolean).join(" · ");
    this.#defaultSeed = state.seed;
    this.#offer(this.#dimension, { "": state.dimensions }, dimension, "None");
    this.#offer(this.#settings, { "": ["", ...state.all_settings] }, place.settings ?? "", "Its own");
    const layers = { "": ["", SURFACE, BIOMES], Functions: state.layers, Noises: state.noises };
    this.#offer(this.#layer, layers, place.layer ?? "", "Heights");
    this.#fill(this.#seed, place.seed ?? state.seed);
    this.#fill(this.#y, String(place.y ?? ""));
    this.#y.placeholder = isFunction(place.layer) ? String(DEFAULT_Y) : "surface";
    byId("y-label").textContent = isFunction(place.layer) || place.layer === BIOMES ? "At y" : "Up to y";
  }

  /**
   * @param {HTMLInputElement} field
   * @param {string} value
   */
  #fill(field, value) {
    if (this.#isNew(field, value) || field !== document.activeElement) field.value = value;
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {Record<string, string[]>} groups The values under each heading, which may be empty.
   * @param {string} chosen
   * @param {string} blank The label of the empty value.
   */
  #offer(select, groups, chosen, blank) {
    const isListed = Object.values(groups).some((values) => values.includes(chosen));
    /** @type {[string, string[]][]} */
    const lists = [...Object.entries(groups), ["", isListed ? [] : [chosen]]];
    if (this.#isNew(select, JSON.stringify(lists))) {
      select.replaceChildren();
      for (const [label, values] of lists.filter(([, values]) => values.length)) {
        const parent = label ? select.appendChild(Object.assign(make("optgroup"), { label })) : select;
        values.forEach((value) => parent.append(new Option(value.replace(NOISE_PREFIX, "") || blank, value)));
      }
    }
    select.value = chosen;
    select.title = chosen;
  }

  /**
   * A save must not undo what the user is typing, or close a list, so a field is left alone until its content is new.
   * @param {HTMLElement} field
   * @param {string} content
   */
  #isNew(field, content) {
    const isNew = this.#given.get(field) !== content;
    this.#given.set(field, content);
    return isNew;
  }
}

/**
 * The y in a field, as the URL can hold it.
 * @param {HTMLInputElement} field
 * @returns {number | null}
 */
export function heightIn({ valueAsNumber }) {
  return Math.abs(valueAsNumber) <= BORDER ? Math.floor(valueAsNumber) : null;
}
