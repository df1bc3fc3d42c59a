// Times `orogen view` from a save to the first redrawn tile of the vanilla overworld, in headless Chromium.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { openPage, scratch, screenshot, serve } from "./harness.js";
import { nextTile, settled } from "./view.js";

const SAVES = 9;

test("from a save to the first redrawn tile", async (t) => {
  assert.ok(process.env.OROGEN_TEST_DATA, "OROGEN_TEST_DATA must name the folder that holds packs/vanilla-26.3");
  const [vanilla, pack] = [join(process.env.OROGEN_TEST_DATA, "packs/vanilla-26.3"), scratch()];
  const path = "data/minecraft/worldgen/density_function/overworld/continents.json";
  const [file, continents] = [join(pack, path), JSON.parse(readFileSync(join(vanilla, path), "utf8"))];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(join(pack, "pack.mcmeta"), readFileSync(join(vanilla, "pack.mcmeta")));
  const { url } = await serve(t, ["view", "--pack", vanilla, "--pack", pack]);
  // Each save waits for the whole map, so a small one shortens the run.
  const page = await openPage(t, url, { width: 640, height: 400 });

  const times = [];
  for (let save = 1; save <= SAVES; save++) {
    await settled(page);
    const edited = JSON.stringify({ type: "add", left: save / 100, right: continents });
    times.push(await nextTile(page, () => writeFileSync(file, edited)));
  }
  await settled(page);
  await screenshot(page, "view-vanilla");
  times.sort((a, b) => a - b);
  t.diagnostic(`median ${times[SAVES >> 1]} ms, from ${times[0]} to ${times[SAVES - 1]} ms, over ${SAVES} saves`);
});
