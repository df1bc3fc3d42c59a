// The controls, panels and status of `orogen view`, in a world simple enough to know every block of.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { ROOT, openPage, scratch, screenshot, serve, shows } from "./harness.js";
import { nextTile, placeOf, resize, settled, shown } from "./view.js";

/** @typedef {import("playwright-core").Page} Page */

const binary = (type) => (left, right) => ({ type, left, right });
const [sub, mul, min, max] = ["sub", "mul", "min", "max"].map(binary);
const abs = (input) => ({ type: "abs", input });

/** The coordinate itself, out to a power of two so that it is exact. */
function coordinate(axis) {
  return { type: "gradient", axis, from_coordinate: -4096, to_coordinate: 4096, from_value: -4096, to_value: 4096 };
}

/**
 * A plain of height `test:level`, with void west of x = -1000, and a dry cave where x is within 100 of 0 and y within
 * 10 of -30.
 * @returns {{pack: string, save: (name: string, value: unknown) => void}}
 */
function writePack() {
  const pack = join(scratch(), "pack");
  cpSync(join(ROOT, "generators/pack"), pack, { recursive: true });
  const functions = join(pack, "data/test/worldgen/density_function");
  mkdirSync(functions, { recursive: true });
  const save = (name, value) => writeFileSync(join(functions, `${name}.json`), JSON.stringify(value));
  save("level", 80);
  save("slope", mul(coordinate("x"), 0.01));
  const cave = max(sub(abs(coordinate("x")), 100), sub(abs(sub(coordinate("y"), -30)), 10));
  save("density", min(min(sub("test:level", coordinate("y")), sub(coordinate("x"), -1000)), cave));

  const folder = join(pack, "data/orogen/worldgen/noise_settings");
  const settings = JSON.parse(readFileSync(join(folder, "overworld.json"), "utf8"));
  settings.noise_router.final_density = "test:density";
  settings.sea_level = -64;
  delete settings.aquifers;
  for (const name of ["overworld", "other"]) writeFileSync(join(folder, `${name}.json`), JSON.stringify(settings));
  return { pack, save };
}

/**
 * Whether the middle of an element is on the map, with nothing over it.
 * @param {Page} page
 * @param {string} selector
 */
function isInSight(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    const onMap = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2)?.closest("#map");
    };
    return elements.length > 0 && elements.every(onMap);
  });
}

test("the controls of the live map", async (t) => {
  const { pack, save } = writePack();
  let server = await serve(t, ["view", "--pack", pack]);
  const page = await openPage(t, `${server.url}#seed=42&x=0&z=20&zoom=0`);
  const visit = async (/** @type {string} */ hash) => {
    await page.goto(`${server.url}#${hash}`);
    await settled(page);
  };
  const enter = async (/** @type {string} */ id, /** @type {string} */ text) => {
    await page.locator(`#${id}`).fill(text);
    await page.keyboard.press("Enter");
  };
  const axis = async () => (await page.locator("#section-axis span").allInnerTexts()).map(Number);

  await t.test("it finishes, and no status changes the map's size at any width", async () => {
    await settled(page);
    assert.deepEqual(await placeOf(page), { seed: "42", dimension: "orogen:overworld", x: "0", z: "20", zoom: "0" });
    const widthsThatMove = await page.evaluate(() => {
      const status = document.getElementById("status");
      const sizeWith = (text) => {
        status.textContent = text;
        return JSON.stringify(document.getElementById("map").getBoundingClientRect());
      };
      const widths = Array.from({ length: 200 }, (_, step) => 400 + 5 * step).filter((width) => {
        document.body.style.width = `${width}px`;
        return sizeWith("Drawing, 1000 to go. ".repeat(9)) !== sizeWith("Up to date");
      });
      document.body.style.width = "";
      return widths;
    });
    assert.deepEqual(widthsThatMove, []);
    // From here on the map is small and magnified, so that it has few tiles.
    await visit("x=0&z=0&zoom=2");
    await resize(page, { width: 1000, height: 600 });
  });

  await t.test("Back undoes the settings, the seed and the layer, one at a time", async () => {
    await visit("x=0&z=0&zoom=2");
    const view = async () => {
      await settled(page);
      const fields = ["layer", "seed", "settings"].map((id) => page.locator(`#${id}`).inputValue());
      return [await placeOf(page), await shown(page), ...(await Promise.all(fields))];
    };
    const views = [await view()];
    await page.locator("#layer").selectOption("orogen:overworld/continents");
    views.push(await view());
    await enter("seed", "5");
    views.push(await view());
    await page.locator("#settings").selectOption("orogen:other");
    assert.equal((await view())[0].settings, "orogen:other");
    for (const earlier of views.reverse()) {
      await page.goBack();
      assert.deepEqual(await view(), earlier);
    }
  });

  await t.test("a place is found by its coordinates, and has a height unless it is void", async () => {
    await enter("go-to", "/tp @s 300.7 12 -40.2 90.0 3.5");
    await shows(page, "explain-title", /^Block at x 300, y 12, z -41$/);
    await enter("go-to", "-990, 7");
    await shows(page, "explain-title", /^Block at x -990, y 79, z 7$/);
    await shows(page, "explain-ground", /^height 80/);
    const mark = await page.locator("#map .mark").boundingBox();
    const y = mark.y + mark.height / 2;
    await page.mouse.move(mark.x + 50, y);
    await shows(page, "cursor-ground", /^height 80$/);
    await page.mouse.click(mark.x - 50, y);
    await shows(page, "cursor-ground", /^void$/);
    await shows(page, "explain-title", /^Column at x -10\d\d, z \d+$/);
    await shows(page, "explain-ground", /^void/);
    await screenshot(page, "view-void");
  });

  await t.test("the status is true while a section is drawn, a save is broken, or the server is gone", async () => {
    await visit("x=0&z=0&zoom=2");
    const held = new Promise((resolve) => page.route("**/section.png*", resolve, { times: 1 }));
    await page.goto(`${server.url}#x=0&z=0&zoom=2&line=-120,0,120,0`);
    const route = await held;
    await shows(page, "status", /^Drawing, 1 to go$/);
    await route.continue();
    await settled(page);

    save("level", "test:missing");
    await shows(page, "status", /last good save/);
    save("level", 80);
    await settled(page);

    await server.stop();
    await shows(page, "status", /Not connected/);
    await screenshot(page, "view-offline");
    await page.locator(".leaflet-control-zoom-out").click();
    server = await server.startAgain();
    await settled(page);
    assert.equal(await page.locator(".leaflet-tile:not(.leaflet-tile-loaded)").count(), 0);
  });

  await t.test("a section fits the ground, and zooms", async () => {
    const fitted = await axis();
    assert.ok(fitted[0] === -64 && Math.max(...fitted) < 100, String(fitted));
    for (let step = 0; step < 3; step++) await page.locator("#section-in").click();
    const zoomed = await axis();
    assert.ok(zoomed.at(-1) - zoomed[0] < 40, String(zoomed));
    await page.locator("#section-fit").click();
    assert.deepEqual(await axis(), fitted);
  });

  await t.test("with a layer shown, a click in a cave gives the terrain's value, and the layer's apart", async () => {
    await page.locator("#layer").selectOption("test:level");
    await settled(page);
    const picture = await page.locator("#section-picture").boundingBox();
    await page.mouse.click(picture.x + picture.width / 2, picture.y + 0.785 * picture.height);
    await shows(page, "explain-title", /y -(29|30|31),/);
    await shows(page, "explain-terrain", /^-(9|10), .*open$/);
    await shows(page, "explain-layer", /^80, the value of test:level$/);
    assert.ok(await page.locator("#section-mark").isVisible());
    await screenshot(page, "view-cave");
  });

  await t.test("a cut shows the cave in rock", async () => {
    await visit("x=0&z=0&zoom=2&y=-30");
    await page.mouse.move(500, 300);
    await shows(page, "cursor-ground", /^height -40$/);
    await page.mouse.move(950, 300);
    await shows(page, "cursor-ground", /^inside rock$/);
  });

  await t.test("what is clicked stays in sight when a panel opens", async () => {
    await visit("x=0&z=0&zoom=2");
    await page.mouse.click(940, 500);
    await shows(page, "explain-title", /^Block/);
    assert.ok(await isInSight(page, "#map .mark"));
    await page.locator("#draw").click();
    await page.mouse.click(100, 440);
    await page.mouse.click(400, 540);
    await settled(page);
    assert.ok(await isInSight(page, "#map .end"));
  });

  await t.test("a layer that is multiplied changes colour, until it is fitted again", async () => {
    await visit("layer=test:slope&x=0&z=0&zoom=2");
    const before = await shown(page);
    await nextTile(page, () => save("slope", mul(coordinate("x"), 0.04)));
    await settled(page);
    assert.notEqual(await shown(page), before);
    await shows(page, "legend-seen", /past these colours/);
    await nextTile(page, () => page.locator("#fit").click());
    await settled(page);
    assert.doesNotMatch(await page.locator("#legend-seen").innerText(), /past/);
  });

  await t.test("a noise is a layer", async () => {
    const noise = await page.locator("#layer optgroup[label=Noises] option").first().getAttribute("value");
    await nextTile(page, () => page.locator("#layer").selectOption(noise));
    await page.mouse.move(500, 300);
    await shows(page, "cursor-layer", /^value -?\d/);
  });

  await t.test("a hidden page comes back to the last good save", async () => {
    await visit("x=0&z=0&zoom=2&explain=500,0");
    const setHidden = (/** @type {boolean} */ value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    await page.evaluate(setHidden, true);
    save("level", 120);
    // Asking whether the server has loaded it would make it do so.
    await setTimeout(3000);
    save("level", "test:missing");
    await page.evaluate(setHidden, false);
    await shows(page, "status", /last good save/);
    await shows(page, "explain-ground", /^height 120/);
    save("level", 80);
  });

  await t.test("in a narrow window, the keyboard alone draws a section and explains a block", async () => {
    await resize(page, { width: 700, height: 800 });
    await visit("x=0&z=0&zoom=2");
    const tabTo = async (/** @type {string} */ id) => {
      for (let tabs = 0; await page.evaluate((id) => document.activeElement?.id !== id, id); tabs++) {
        assert.ok(tabs < 40, `Tab never reaches #${id}`);
        await page.keyboard.press("Tab");
      }
    };
    await page.locator("#seed").focus();
    await tabTo("draw");
    for (const key of ["Enter", "Enter", "ArrowRight"]) await page.keyboard.press(key);
    await page.waitForURL(/&x=20&/);
    await page.keyboard.press("Enter");
    await shows(page, "section-title", /: 20 blocks$/);
    await settled(page);
    await tabTo("section-picture");
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await shows(page, "explain-title", /^Block at x 10, /);
    const name = await page.locator("#explain-rows button").first().boundingBox();
    assert.ok(name.height < 20, "a name takes one line");
    await screenshot(page, "view-narrow");
  });
});
