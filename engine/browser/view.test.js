// `orogen view`, as a pack's author uses it.

import assert from "node:assert/strict";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, openPage, run, scratch, screenshot, serve } from "./harness.js";
import { nextTile, resize, settled, shown } from "./view.js";

test("the live map", async (t) => {
  const pack = join(scratch(), "pack");
  cpSync(join(ROOT, "generators/pack"), pack, { recursive: true });
  const file = join(pack, "data/orogen/worldgen/density_function/overworld/continents.json");
  const original = readFileSync(file, "utf8");
  const { url } = await serve(t, ["view", "--pack", pack, "--seed", "7"]);
  const page = await openPage(t, url);

  /** @type {(change: () => unknown) => Promise<string>} */
  const redrawn = async (change) => {
    await nextTile(page, change);
    await settled(page);
    return shown(page);
  };
  await settled(page);
  const first = await shown(page);

  await t.test("loads, with its place in the URL", async () => {
    await screenshot(page, "view-map");
    assert.match(page.url(), /#seed=7&dimension=orogen:overworld&x=0&z=0&zoom=-2$/);
    assert.equal(await page.locator("#legend-title").textContent(), "Height of the ground");
    assert.ok(await page.locator("#error").isHidden());
  });

  await t.test("a saved edit changes it, and undoing that restores it", async () => {
    assert.notEqual(await redrawn(() => writeFileSync(file, "-0.3")), first);
    await screenshot(page, "view-edited");
    // Many editors save by renaming a draft.
    writeFileSync(`${file}~`, original);
    assert.equal(await redrawn(() => renameSync(`${file}~`, file)), first);
  });

  await t.test("a broken edit shows its message as text, and keeps the terrain", async () => {
    writeFileSync(file, '{"type": "abs", "input": {"type": "<img src=x onerror=alert(1)>"}}');
    const message = page.locator("#error-text", { hasText: "continents.json" });
    assert.match(await message.innerText(), /<img src=x onerror=alert\(1\)>/);
    assert.equal(await page.locator("#error img").count(), 0);
    assert.equal(await shown(page), first);
    await screenshot(page, "view-broken");
    assert.equal(await redrawn(() => writeFileSync(file, original)), first);
    assert.ok(await page.locator("#error").isHidden());
  });

  await t.test("a click explains the block at the surface", async () => {
    await page.locator("#map").click({ position: { x: 300, y: 200 } });
    await page.locator("#explain-rows button", { hasText: "orogen:overworld/continents" }).first().waitFor();
    const [x, z] = new URLSearchParams(page.url().split("#")[1]).get("explain")?.split(",") ?? [];
    assert.match(await page.locator("#explain-title").innerText(), new RegExp(`^Block at x ${x}, y -?\\d+, z ${z}$`));
    assert.ok(Number(await page.locator("#explain-rows td").nth(1).innerText()) > 0, "the block is solid");
    assert.match(await page.locator("#explain-block").innerText(), /^minecraft:\w+ in orogen:\w+$/);
    assert.ok(await page.locator("#explain-causes li").count(), "it has a cause");
  });

  await t.test("two clicks draw a cross-section", async () => {
    await page.locator("#draw").click();
    await page.locator("#map").click({ position: { x: 200, y: 150 } });
    await page.locator("#map").click({ position: { x: 450, y: 150 } });
    await page.locator("#section-title", { hasText: "1000 blocks" }).waitFor();
    await settled(page);
    assert.equal(await page.locator("#section-axis span").first().innerText(), "-64");
    await screenshot(page, "view-explained");
  });

  await t.test("a named function is a layer with a legend, also after a reload", async () => {
    const name = page.locator("#explain-rows button", { hasText: "orogen:overworld/uplift" }).first();
    const layer = await redrawn(() => name.click());
    assert.match(await page.locator("#legend-title").innerText(), /^orogen:overworld\/uplift at y = /);
    assert.notEqual(layer, first);
    await screenshot(page, "view-layer");
    const before = page.url();
    await page.reload();
    await page.locator("#section-title", { hasText: "1000 blocks" }).waitFor();
    assert.equal(await page.locator("#layer").inputValue(), "orogen:overworld/uplift");
    await settled(page);
    assert.equal(page.url(), before);
  });

  await t.test("the biome layer has a legend, and names the biome under the pointer at any y", async () => {
    await redrawn(() => page.evaluate(() => (location.hash = "seed=0&layer=Biomes&zoom=-2")));
    await page.locator("#legend-title", { hasText: "Biomes at the surface" }).waitFor();
    const listed = await page.locator("#legend-list li").allInnerTexts();
    assert.ok(listed.length > 5 && !listed.some((id) => id.endsWith("caves")), listed.join());
    await screenshot(page, "view-biomes");

    await page.locator("#y").fill("10");
    await redrawn(() => page.locator("#y").press("Enter"));
    await page.locator("#y").blur();
    await page.locator("#legend-list li", { hasText: "caves" }).first().waitFor();
    await page.locator("#map").hover({ position: { x: 700, y: 300 } });
    const name = await page.locator("#cursor-layer", { hasText: "orogen:" }).innerText();
    // At this zoom a pixel is a quart.
    const corner = (await page.locator("#cursor-place").innerText()).match(/-?\d+/g).map((at) => Number(at) & ~3);
    const file = join(pack, "..", "biomes.bin");
    const options = ["--min", corner.join(), "--size", "1,1", "--step", "4", "--y", "10", "--out", file];
    const { palette } = JSON.parse(run(["biomes", "--pack", pack, ...options]));
    assert.equal(name, palette[readFileSync(file).readUint16LE()]);
    await screenshot(page, "view-cave-biomes");
  });

  await t.test("the surface layer and the cross-section follow a material rule", async () => {
    await resize(page, { width: 1280, height: 500 });
    const surface = await redrawn(() => page.evaluate(() => (location.hash = "seed=0&layer=Surface&zoom=2&line=-90,0,90,0")));
    await page.locator("#section-title", { hasText: "180 blocks" }).waitFor();
    await screenshot(page, "view-surface");
    const rule = join(pack, "data/orogen/worldgen/material_rule/overworld.json");
    assert.notEqual(await redrawn(() => writeFileSync(rule, '{"type": "block", "result_state": "red_wool"}')), surface);
    await page.waitForFunction(() => {
      const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("section-picture"));
      const [red, green] = canvas.getContext("2d")?.getImageData(0, canvas.height - 1, 1, 1).data ?? [];
      return red > 2 * green;
    });
  });

  await t.test("a dimension that a save adds can be chosen, and is cut to its own height", async () => {
    const data = join(pack, "data/orogen");
    const read = (/** @type {string} */ path) => JSON.parse(readFileSync(join(data, path), "utf8"));
    const type = { ...read("dimension_type/overworld.json"), min_y: 0, height: 64, logical_height: 64 };
    writeFileSync(join(data, "dimension/low.json"), JSON.stringify({ ...read("dimension/overworld.json"), type }));
    await page.locator("#dimension").selectOption("orogen:low");
    await page.locator("#section-axis", { hasText: /^0.*64$/ }).waitFor();
    assert.match(page.url(), /dimension=orogen:low/);
    await page.evaluate(() => (location.hash = "zoom=-2"));
  });

  await t.test("tiles that scroll away are cancelled", async () => {
    // No tile gets an answer, so each request lasts until the page gives it up.
    await page.route("**/tile.png*", () => {});
    const moveTo = (/** @type {number} */ x) => page.evaluate((hash) => (location.hash = hash), `x=${x}`);
    const [request] = await Promise.all([page.waitForRequest(/tile\.png.*&x=\d{3}&/), moveTo(100_000)]);
    await Promise.all([page.waitForEvent("requestfailed", (failed) => failed === request), moveTo(-100_000)]);
  });

  await t.test("another site's page is refused, and so is a layer that names a file", async () => {
    assert.equal((await fetch(`${url}state`, { headers: { origin: "http://example.com" } })).status, 403);
    const answer = await fetch(`${url}explain?x=0&y=0&z=0&layer=${file}`);
    assert.match(await answer.text(), /^the packs have no function/);
  });
});
