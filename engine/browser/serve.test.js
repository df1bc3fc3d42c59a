// The pages of `orogen serve`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage, scratch, screenshot, serve } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const TOKEN = "sesame";
process.env.OROGEN_TOKEN = TOKEN;

/**
 * Waits until an element's text matches.
 * @param {Page} page
 * @param {string} id
 * @param {RegExp} hasText
 */
function shows(page, id, hasText) {
  return page.locator(`#${id}`, { hasText }).waitFor();
}

/**
 * The share of the view that is not sky, once it is drawn in full.
 * @param {Page} page
 */
async function groundShare(page) {
  await shows(page, "progress", /complete/);
  await page.locator("#view[aria-busy=false]").waitFor();
  const picture = await page.locator("#view").screenshot({ style: ".panel { display: none }" });
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(64, 64).getContext("2d"));
    pen.drawImage(image, 0, 0, 64, 64);
    const blues = pen.getImageData(0, 0, 64, 64).data.filter((_, index) => index % 4 === 2);
    return blues.filter((blue) => blue < 235).length / blues.length;
  }, picture.toString("base64"));
}

/**
 * Holds a key until the player's position matches.
 * @param {Page} page
 * @param {string} key
 * @param {RegExp} position
 */
async function walk(page, key, position) {
  await page.keyboard.down(key);
  await shows(page, "position", position);
  await page.keyboard.up(key);
}

test("a player walks a test world, and builds with the token", async (t) => {
  process.env.DEFAULT_WORLD_ID = "test-flat";
  const url = await serve(t, ["serve"], scratch());
  const page = await openPage(t, `${url}?radius=2`);
  const share = await groundShare(page);
  assert.ok(share > 0.4 && share < 0.7, `the ground fills ${share} of the view`);
  await shows(page, "position", /^8, 0, 8$/);
  await shows(page, "sections", /^32$/);

  // Two sections to the north, the same number are held.
  await walk(page, "KeyW", /^8, 0, -[2-9]\d$/);
  await shows(page, "progress", /complete/);
  await shows(page, "sections", /^32$/);
  await page.locator("#radius").fill("1");
  await shows(page, "sections", /^7$/);

  // Looking straight down, and breaking the block underfoot.
  await page.mouse.move(400, 150);
  await page.mouse.down();
  await page.mouse.move(400, 700);
  await page.mouse.up();
  await page.keyboard.press("KeyQ");
  await shows(page, "message", /needs the server's token/);
  await page.locator("#token").fill(TOKEN);
  await page.locator("#view").focus();
  await page.keyboard.press("KeyQ");
  await page.locator("#message").waitFor({ state: "hidden" });
  const z = Number((await page.locator("#position").innerText()).split(",")[2]);
  /** @param {number} z */
  const height = async (z) => {
    const chunk = await (await fetch(`${url}api/v1/worlds/test-flat/chunks/0/${z >> 4}`)).json();
    return chunk.world_surface[8 + 16 * (z & 15)];
  };
  // The gaze is not quite vertical.
  assert.deepEqual([await height(z), await height(z - 1)].sort(), [-1, 0]);
});

test("an admin creates worlds, whose ids stay text", async (t) => {
  delete process.env.DEFAULT_WORLD_ID;
  const url = await serve(t, ["serve", "--max-radius", "4"], scratch());
  const page = await openPage(t, `${url}worlds`);
  const id = "<i>a/b?c</i> & #d";
  await page.locator("#id").fill(id);
  await page.locator("#terrain").selectOption("test-parkour");
  await page.locator("#token").fill("guess");
  await page.locator("#submit").click();
  await shows(page, "message", /the token is wrong/);
  await page.locator("#token").fill(TOKEN);
  await page.locator("#submit").click();
  await shows(page, "message", /Created/);
  assert.deepEqual(await page.locator("#worlds a").allInnerTexts(), ["world", id]);
  await screenshot(page, "serve-worlds");

  // The wall of the course is two blocks high, and stops the player.
  await page.getByRole("link", { name: id }).click();
  await shows(page, "progress", /complete/);
  assert.equal(await page.title(), `${id} · Orogen`);
  await page.keyboard.down("KeyD");
  await shows(page, "position", /^15, 0, 8$/);
  await groundShare(page);
  await page.keyboard.up("KeyD");
  assert.equal(await page.locator("#position").innerText(), "15, 0, 8");

  await Promise.all([page.waitForURL(/world=world/), page.locator("#world").selectOption("world")]);
  assert.ok((await groundShare(page)) > 0.3);
  await screenshot(page, "serve-walk");
});
