// Watches the map of `orogen view`.

import { createHash } from "node:crypto";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Waits until the map has tiles, and none is still to be drawn.
 * @param {Page} page
 */
export async function settled(page) {
  await page.locator(".leaflet-tile-loaded").first().waitFor({ state: "attached" });
  await page.locator("#status", { hasText: "Up to date" }).waitFor();
}

/**
 * Gives the page another size. It is loaded again, because the map follows its window only after a pause.
 * @param {Page} page
 * @param {{width: number, height: number}} size
 */
export async function resize(page, size) {
  await page.setViewportSize(size);
  await page.reload();
  await settled(page);
}

/**
 * What the URL says of the place.
 * @param {Page} page
 * @returns {Promise<Record<string, string>>}
 */
export function placeOf(page) {
  return page.evaluate(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
}

/**
 * A hash of the pixels of all tiles.
 * @param {Page} page
 * @returns {Promise<string>}
 */
export async function shown(page) {
  const tiles = await page.evaluate(() => {
    return [...document.querySelectorAll("canvas")].filter((c) => c.matches(".leaflet-tile")).map((c) => c.toDataURL());
  });
  return createHash("sha256").update(tiles.sort().join()).digest("hex");
}

/**
 * Makes a change, and waits until the page paints a tile.
 * @param {Page} page
 * @param {() => unknown} change
 * @returns {Promise<number>} The milliseconds from the one to the other.
 */
export async function nextTile(page, change) {
  const watch = await page.evaluateHandle(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { drawImage } = prototype;
    /** @type {Promise<number>} */
    const painted = new Promise((resolve, reject) => {
      setTimeout(reject, 120_000, new Error("no tile was painted"));
      /** @param {unknown[]} args */
      prototype.drawImage = function (...args) {
        Reflect.apply(drawImage, this, args);
        if (!this.canvas.matches(".leaflet-tile")) return;
        prototype.drawImage = drawImage;
        resolve(Date.now());
      };
    });
    painted.catch(() => {});
    return { painted };
  });
  const start = Date.now();
  await change();
  return (await watch.evaluate(({ painted }) => painted)) - start;
}
