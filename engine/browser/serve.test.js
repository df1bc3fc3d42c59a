// The pages of `orogen serve`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { openPage, scratch, screenshot, serve, shows } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

const TOKEN = "sesame";
process.env.OROGEN_TOKEN = TOKEN;

/** Where its size does not matter, a small window is quicker to draw. */
const SMALL = { width: 800, height: 450 };

/**
 * The red, green and blue of a grid of the view's pixels, from the top, once it is drawn in full.
 * @param {Page} page
 * @returns {Promise<number[][]>}
 */
async function pixels(page) {
  await shows(page, "progress", /complete/);
  await page.locator("#view[aria-busy=false]").waitFor();
  // The page's content policy would refuse a style sheet that hides the panels.
  const setOpacity = (panels, opacity) => panels.forEach((panel) => (panel.style.opacity = opacity));
  await page.locator(".panel").evaluateAll(setOpacity, "0");
  const picture = await page.locator("#view").screenshot();
  await page.locator(".panel").evaluateAll(setOpacity, "");
  return page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(64, 64).getContext("2d"));
    pen.drawImage(image, 0, 0, 64, 64);
    const { data } = pen.getImageData(0, 0, 64, 64);
    return Array.from({ length: 64 * 64 }, (_, pixel) => [...data.slice(4 * pixel, 4 * pixel + 3)]);
  }, picture.toString("base64"));
}

/**
 * Waits until the view's pixels pass a test.
 * @param {Page} page
 * @param {(all: number[][]) => boolean} passes
 */
async function comesToShow(page, passes) {
  for (let tries = 1; !passes(await pixels(page)); tries++) {
    assert.ok(tries < 10, "the view never came to look as expected");
    await setTimeout(100);
  }
}

/**
 * The share of the view that is not sky.
 * @param {Page} page
 */
async function groundShare(page) {
  const all = await pixels(page);
  return all.filter(([, , blue]) => blue < 235).length / all.length;
}

/**
 * Fills a box of the world `flat` with one state.
 * @param {string} url
 * @param {number[]} min
 * @param {number[]} max
 * @param {string} state
 */
async function fill(url, min, max, state) {
  const blocks = [];
  for (let x = min[0]; x <= max[0]; x++) {
    for (let y = min[1]; y <= max[1]; y++) {
      for (let z = min[2]; z <= max[2]; z++) blocks.push({ position: [x, y, z], state });
    }
  }
  const request = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify({ blocks }) };
  assert.equal((await fetch(`${url}api/v1/worlds/flat/blocks`, request)).status, 204);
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
  const { url } = await serve(t, ["serve"], scratch());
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

test("a player sees open sky beyond the border, and stops there", async (t) => {
  process.env.DEFAULT_WORLD_ID = "test-flat";
  const { url } = await serve(t, ["serve", "--border", "4"], scratch());
  const page = await openPage(t, `${url}?radius=2`, SMALL);
  const share = await groundShare(page);
  assert.ok(share > 0.2 && share < 0.6, `the ground fills ${share} of the view`);
  assert.ok(await page.locator("#message").isHidden());
  await screenshot(page, "serve-border");
  await page.keyboard.down("KeyW");
  await shows(page, "position", /^8, 0, 0$/);
  // Sliding along the border takes as long as it would to go far beyond it.
  await walk(page, "KeyD", /^15, 0, /);
  assert.equal(await page.locator("#position").innerText(), "15, 0, 0");
});

test("an admin creates worlds, whose ids stay text", async (t) => {
  delete process.env.DEFAULT_WORLD_ID;
  const { url } = await serve(t, ["serve", "--max-radius", "4"], scratch());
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

  const create = async (/** @type {string} */ id, /** @type {RegExp} */ message) => {
    await page.locator("#id").fill(id);
    await page.locator("#submit").click();
    await shows(page, "message", message);
  };
  await create("alpha", /Created alpha/);
  await create("alpha ", /refused/);
  await create("w".repeat(256), /Created w/);
  await create("\u200b", /refused/);
  assert.equal(await page.locator("#worlds tr").count(), 4);
  const spawn = await page.locator("#worlds td").last().boundingBox();
  assert.ok(spawn && spawn.width > 100 && spawn.x + spawn.width <= 1280, "a long id leaves room for the other columns");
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

test("a page outlasts its server's troubles", async (t) => {
  delete process.env.DEFAULT_WORLD_ID;
  let server = await serve(t, ["serve", "--max-players", "1"], scratch());
  const { url } = server;
  const body = JSON.stringify({ id: "flat", copy_of: "test-flat" });
  await fetch(`${url}api/v1/worlds`, { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body });
  const page = await openPage(t, `${url}?world=flat&radius=3`, SMALL);
  await shows(page, "progress", /complete/);

  await t.test("after Enter in the token's field, the keys walk", async () => {
    await page.locator("#token").fill(TOKEN);
    await page.keyboard.press("Enter");
    await walk(page, "KeyW", /^8, 0, -\d+$/);
    assert.equal(await page.locator("#token").inputValue(), TOKEN);
  });

  await t.test("it reconnects to a restarted server, in the same place", async () => {
    await page.locator("#radius").fill("2");
    await page.locator("#radius").press("Enter");
    const before = await pixels(page);
    const position = await page.locator("#position").innerText();
    await server.stop();
    await shows(page, "message", /cannot be reached/);
    await shows(page, "progress", /reconnecting/);
    await screenshot(page, "serve-reconnecting");

    server = await server.startAgain();
    assert.deepEqual(await pixels(page), before);
    assert.equal(await page.locator("#position").innerText(), position);
    assert.ok(await page.locator("#message").isHidden());
  });

  await t.test("a suspended server is not responding, and takes the edit when it wakes", async () => {
    await page.mouse.move(300, 100);
    await page.mouse.down();
    await page.mouse.move(300, 250);
    await page.mouse.up();
    const before = await pixels(page);
    server.signal("SIGSTOP");
    await page.keyboard.press("KeyQ");
    await shows(page, "progress", /not responding/);
    await shows(page, "message", /not saved yet/);
    await screenshot(page, "serve-suspended");
    server.signal("SIGCONT");
    await shows(page, "progress", /complete/);
    await page.locator("#message").waitFor({ state: "hidden" });
    // The changed block comes with the tick after the answer.
    await comesToShow(page, (all) => !isDeepStrictEqual(all, before));
  });

  await t.test("a reload arrives beside a shaft, and not in it", async () => {
    await fill(url, [8, -6, 8], [8, -1, 8], "minecraft:air");
    await page.reload();
    await shows(page, "progress", /complete/);
    assert.match(await page.locator("#position").innerText(), /^(?!8, 0, 8$)\d+, 0, \d+$/);
    await screenshot(page, "serve-shaft");
  });

  await t.test("a reload keeps the radius, and arrives on top of a pillar", async () => {
    await fill(url, [6, 0, 6], [10, 4, 10], "minecraft:stone");
    await page.reload();
    await shows(page, "position", /^8, 5, 8$/);
    assert.equal(await page.locator("#radius").inputValue(), "2");
    await pixels(page);
    await screenshot(page, "serve-pillar");
  });

  await t.test("water is seen from inside", async () => {
    await fill(url, [4, 5, 4], [12, 9, 12], "minecraft:water[level=0]");
    // The crosshair is white.
    await comesToShow(page, (all) => all.filter(([red, , blue]) => blue > red + 40).length > 0.99 * all.length);
    await screenshot(page, "serve-under-water");
  });

  await t.test("a full server says so, and lets the player in when there is room", async () => {
    await page.goto(`${url}worlds`);
    const other = await openPage(t, `${url}?world=flat&radius=1`, SMALL);
    await shows(other, "progress", /complete/);
    await page.goto(`${url}?world=flat&radius=1`);
    await shows(page, "message", /limit on players is 1/);
    await screenshot(page, "serve-full");
    await other.close();
    await shows(page, "progress", /complete/);
  });

  await t.test("the form says that the server is down", async () => {
    await page.goto(`${url}worlds`);
    await page.locator("#worlds a", { hasText: "flat" }).waitFor();
    await server.stop();
    await page.locator("#id").fill("late");
    await page.locator("#token").fill(TOKEN);
    await page.locator("#submit").click();
    await shows(page, "message", /cannot be reached/);
    await screenshot(page, "serve-worlds-down");
  });
});
