// The map's frame: where it looks, what the user aims at, and the mark of the explained place.

import { byId } from "./dom.js";
import { BORDER, toColumn, toMap } from "./place.js";

export const EXTENT = { minZoom: -8, maxZoom: 3, bounds: L.latLngBounds(toMap(-BORDER, -BORDER), toMap(BORDER, BORDER)) };

/** How far a place is kept from the map's edges and from the legend, in pixels. */
const CLEARANCE = 32;

export class WorldMap {
  leaflet = L.map("map", { ...EXTENT, crs: L.CRS.Simple, maxBounds: EXTENT.bounds, doubleClickZoom: false });
  #mark = L.marker([0, 0], {
    icon: L.divIcon({ className: "mark", iconSize: [16, 16] }),
    interactive: false,
    keyboard: false,
  });
  #isCentering = false;

  /**
   * @param {import("./place.js").Go} moved Is told where the map looks after it has moved.
   * @param {(column: number[]) => unknown} picked Is told of a click, or of the middle when Enter is pressed.
   */
  constructor(moved, picked) {
    const { leaflet } = this;
    leaflet.setView([0, 0], 0);
    leaflet.attributionControl.setPrefix('<a href="vendor/LICENSE-leaflet">Leaflet</a>');
    leaflet.on("click", (event) => picked(toColumn(event.latlng)));
    leaflet.on("moveend", () => {
      const [x, z] = toColumn(leaflet.getCenter());
      if (!this.#isCentering) moved({ x, z, zoom: leaflet.getZoom() });
    });
    byId("map").addEventListener("keydown", ({ key, target, repeat }) => {
      if (key === "Enter" && !repeat && target === byId("map")) picked(toColumn(leaflet.getCenter()));
    });
    new ResizeObserver(() => this.#measure()).observe(byId("map"));
  }

  /**
   * Tells of the column that the user aims at: under the pointer, or in the middle if the keys were used last.
   * @param {(column: number[] | null) => void} aimed
   */
  watchAim(aimed) {
    const { leaflet } = this;
    const element = byId("map");
    /** @param {L.LatLng | null} point */
    const aimByPointer = (point) => {
      element.classList.remove("keyed");
      aimed(point && toColumn(point));
    };
    const aimByKeys = () => element.classList.contains("keyed") && aimed(toColumn(leaflet.getCenter()));
    leaflet.on("mousemove", (event) => aimByPointer(event.latlng));
    leaflet.on("mouseout", () => aimByPointer(null));
    leaflet.on("move", aimByKeys);
    element.addEventListener("blur", () => aimByPointer(null));
    element.addEventListener("keyup", ({ key, target }) => {
      if (target === element && /^(Arrow|Tab|Enter)/.test(key)) element.classList.add("keyed");
      aimByKeys();
    });
  }

  /** @param {import("./place.js").Place} place */
  center({ x, z, zoom }) {
    // The map rounds to pixels, which must not change the URL.
    this.#isCentering = true;
    this.#measure();
    this.leaflet.setView(toMap(x, z), zoom, { animate: false });
    this.#isCentering = false;
  }

  /** @param {number[] | null} column */
  mark(column) {
    if (column) this.#mark.setLatLng(toMap(column[0], column[1])).addTo(this.leaflet);
    else this.#mark.remove();
  }

  /**
   * Moves the map as little as will bring `columns` into sight, after a panel has taken room from it.
   * @param {number[][]} columns
   */
  reveal(columns) {
    const { leaflet } = this;
    this.#measure();
    const points = columns.map(([x, z]) => toMap(x, z));
    const bounds = L.latLngBounds(points);
    const options = { padding: L.point(CLEARANCE, CLEARANCE), animate: false };
    const fittingZoom = leaflet.getBoundsZoom(bounds, false, options.padding.multiplyBy(2));
    if (fittingZoom < leaflet.getZoom()) leaflet.setView(bounds.getCenter(), fittingZoom, options);
    points.forEach((point) => leaflet.panInside(point, options));
    this.#dodgeLegend(points.map((point) => leaflet.latLngToContainerPoint(point)));
  }

  /**
   * The legend is in the bottom left corner, so the way out from under it is up or to the right.
   * @param {L.Point[]} pixels
   */
  #dodgeLegend(pixels) {
    const { offsetLeft, offsetTop, offsetWidth, hidden } = byId("legend");
    const corner = L.point(offsetLeft + offsetWidth + CLEARANCE / 2, offsetTop - CLEARANCE / 2);
    const covered = pixels.filter(({ x, y }) => x < corner.x && y > corner.y);
    if (hidden || !covered.length) return;
    const up = Math.max(...covered.map(({ y }) => y - corner.y));
    const right = Math.max(...covered.map(({ x }) => corner.x - x));
    const size = this.leaflet.getSize();
    if (pixels.every(({ y }) => y - up > CLEARANCE / 2)) this.leaflet.panBy([0, up], { animate: false });
    else if (pixels.every(({ x }) => x + right < size.x)) this.leaflet.panBy([-right, 0], { animate: false });
  }

  /** The top left corner stays where it is, so that what is still in sight does not move. */
  #measure() {
    this.leaflet.invalidateSize({ pan: false });
  }
}
