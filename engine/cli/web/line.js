// The cross-section's line on the map, and the drawing of a new one.

import { byId } from "./dom.js";
import { toColumn, toMap } from "./place.js";

/** The share of the map's width that a line takes if both its ends are put in one place. */
const ACROSS = 0.8;

export class Line {
  #path = L.polyline([], { color: "#ffd45c", weight: 3, interactive: false });
  #part = L.polyline([], { color: "#e0245e", weight: 7, opacity: 0.85, lineCap: "butt", interactive: false });
  #ends = ["A", "B"].map((html) => {
    const icon = L.divIcon({ html, className: "end", iconSize: [22, 22] });
    return L.marker([0, 0], { draggable: true, keyboard: false, icon });
  });
  #marks = L.layerGroup([this.#path, this.#part, ...this.#ends]);
  /** @type {number[] | null} */
  #line = null;
  /** @type {number[] | null} While the user draws a line, the column of its start if that has been chosen. */
  #draft = null;

  /**
   * @param {L.Map} map
   * @param {import("./place.js").Go} go
   */
  constructor(map, go) {
    this.map = map;
    this.go = go;
    const ends = () => this.#ends.map((end) => end.getLatLng());
    for (const end of this.#ends) {
      end.on("dragstart", () => this.highlight(null));
      end.on("drag", () => this.#path.setLatLngs(ends()));
      end.on("dragend", () => go({ line: ends().flatMap(toColumn) }));
    }
    byId("draw").onclick = () => {
      this.#setDraft(this.#draft ? null : []);
      if (this.#draft) byId("map").focus();
    };
    addEventListener("keydown", (event) => event.key === "Escape" && this.#setDraft(null));
  }

  /** @param {number[] | null} line */
  show(line) {
    this.#line = line;
    if (!this.#draft) this.#mark(line);
  }

  /** @param {number[] | null} part The ends of what a zoomed section shows. */
  highlight(part) {
    this.#part.setLatLngs(part ? pointsOf(part) : []);
  }

  /**
   * Takes a column as an end of the line, if one is being drawn.
   * @param {number[]} column
   * @returns {boolean} Whether it did.
   */
  takeClick(column) {
    const start = this.#draft;
    if (!start) return false;
    this.#setDraft(start.length ? null : column);
    if (start.length) this.go({ line: String(start) === String(column) ? this.#across(column) : [...start, ...column] });
    return true;
  }

  /**
   * A line from west to east through a column.
   * @param {number[]} column
   */
  #across([x, z]) {
    const view = this.map.getBounds();
    const reach = Math.round((ACROSS * (view.getEast() - view.getWest())) / 2);
    return [x - reach, z, x + reach, z];
  }

  /** @param {number[] | null} column Where a line that is being drawn would end. */
  aim(column) {
    if (column && this.#draft?.length) this.#mark([...this.#draft, ...column]);
  }

  /** @param {number[] | null} draft */
  #setDraft(draft) {
    this.#draft = draft;
    byId("draw").ariaPressed = String(Boolean(draft));
    byId("map").classList.toggle("drawing", Boolean(draft));
    byId("hint").hidden = !draft;
    const end = draft?.length ? "ends" : "starts";
    byId("hint").textContent = `Click where the line ${end}, or go there with the arrows and press Enter. Esc cancels.`;
    if (draft) this.highlight(null);
    this.#mark(draft ? draft.concat(draft) : this.#line);
  }

  /** @param {number[] | null} line */
  #mark(line) {
    if (!line?.length) return void this.#marks.remove();
    const points = pointsOf(line);
    this.#path.setLatLngs(points);
    this.#ends.forEach((end, index) => end.setLatLng(points[index]));
    this.#marks.addTo(this.map);
  }
}

/** @param {number[]} line */
function pointsOf([fromX, fromZ, toX, toZ]) {
  return [toMap(fromX, fromZ), toMap(toX, toZ)];
}
