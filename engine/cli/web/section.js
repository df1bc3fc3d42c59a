// The cross-section: its line on the map, and its picture below.

import { Newest, getPicture } from "./api.js";
import { byId, make, paint } from "./dom.js";
import { toColumn, toMap } from "./place.js";

/** @typedef {import("./api.js").Parameters} Parameters */
/** @typedef {import("./api.js").World} World */
/** @typedef {import("./place.js").Place} Place */

export class Section {
  #canvas = byId("section-picture", HTMLCanvasElement);
  #path = L.polyline([], { color: "#ffd45c", weight: 3, interactive: false });
  #ends = ["A", "B"].map((html) => {
    return L.marker([0, 0], { draggable: true, icon: L.divIcon({ html, className: "end", iconSize: [22, 22] }) });
  });
  #marks = L.layerGroup([this.#path, ...this.#ends]);
  /** @type {{line: number[], world: World} | undefined} */
  #shown;
  /**
   * The columns that have been clicked, while the user is drawing a line.
   * @type {number[] | undefined}
   */
  #draft;

  /**
   * @param {L.Map} map
   * @param {(change: Partial<Place>) => void} go
   * @param {(error: unknown) => void} fail
   */
  constructor(map, go, fail) {
    this.map = map;
    this.go = go;
    this.task = new Newest(fail);
    const ends = () => this.#ends.map((end) => end.getLatLng());
    for (const end of this.#ends) {
      end.on("drag", () => this.#path.setLatLngs(ends()));
      end.on("dragend", () => go({ line: ends().flatMap(toColumn) }));
    }
    map.on("mousemove", (event) => this.#draft?.length && this.#mark([...this.#draft, ...toColumn(event.latlng)]));
    byId("draw").onclick = () => this.#setDraft(this.#draft ? undefined : []);
    addEventListener("keydown", (event) => event.key === "Escape" && this.#setDraft(undefined));
    byId("section-close").onclick = () => go({ line: null });
    this.#canvas.onclick = (event) => go({ explain: this.#blockAt(event) });
    this.#canvas.onmousemove = (event) => (byId("section-cursor").textContent = this.#blockAt(event)?.join(", ") ?? "");
  }

  /**
   * Takes a click on the map as an end of the line, if one is being drawn.
   * @param {number[]} column
   * @returns {boolean} Whether it did.
   */
  takeClick(column) {
    if (!this.#draft) return false;
    const line = [...this.#draft, ...column];
    this.#setDraft(line.length < 4 ? line : undefined);
    if (line.length === 4) this.go({ line });
    return true;
  }

  /**
   * @param {number[] | null} line
   * @param {World | null} world
   * @param {Parameters} scene
   */
  show(line, world, scene) {
    this.#shown = line && world ? { line, world } : undefined;
    byId("section").hidden = !this.#shown;
    if (!this.#draft) this.#mark(this.#shown?.line);
    if (!line || !world) return this.task.stop();

    const parameters = { ...scene, from: line.slice(0, 2), to: line.slice(2) };
    this.task.run(parameters, async (signal) => {
      paint(this.#canvas, await getPicture("section.png", parameters, signal));
      this.#canvas.classList.toggle("magnified", 2 * this.#canvas.width < this.#canvas.clientWidth);
      const length = Math.round(Math.hypot(line[2] - line[0], line[3] - line[1]));
      byId("section-title").textContent = `A (${line[0]}, ${line[1]}) to B (${line[2]}, ${line[3]}): ${length} blocks`;
      byId("section-axis").replaceChildren(...axis(world));
    });
  }

  /** @param {number[] | undefined} draft */
  #setDraft(draft) {
    this.#draft = draft;
    byId("draw").ariaPressed = String(Boolean(draft));
    byId("map").classList.toggle("drawing", Boolean(draft));
    byId("hint").hidden = !draft;
    byId("hint").textContent = `Click where the line ${draft?.length ? "ends" : "starts"}, or press Esc.`;
    this.#mark(draft ? undefined : this.#shown?.line);
  }

  /** @param {number[] | undefined} line */
  #mark(line) {
    if (!line) return void this.#marks.remove();
    const points = [toMap(line[0], line[1]), toMap(line[2], line[3])];
    this.#path.setLatLngs(points);
    this.#ends.forEach((end, index) => end.setLatLng(points[index]));
    this.#marks.addTo(this.map);
  }

  /**
   * @param {MouseEvent} event
   * @returns {number[] | null}
   */
  #blockAt(event) {
    if (!this.#shown) return null;
    const { line, world } = this.#shown;
    const { width, clientWidth, clientHeight } = this.#canvas;
    const along = Math.floor((event.offsetX / clientWidth) * width) / (width - 1);
    const [x, z] = [0, 1].map((axis) => Math.round(line[axis] + along * (line[axis + 2] - line[axis])));
    return [x, world.min_y + world.height - 1 - Math.floor((event.offsetY / clientHeight) * world.height), z];
  }
}

/**
 * Labels at round heights.
 * @param {World} world
 * @returns {HTMLElement[]}
 */
function axis({ min_y, height }) {
  const step = 2 ** Math.ceil(Math.log2(Math.max(height / 8, 1)));
  const labels = [];
  for (let y = Math.ceil(min_y / step) * step; y <= min_y + height; y += step) {
    const label = make("span", String(y));
    label.style.bottom = `${(100 * (y - min_y)) / height}%`;
    labels.push(label);
  }
  return labels;
}
