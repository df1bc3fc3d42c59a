// Runs the orogen binary, and opens its pages in headless Chromium.
// OROGEN names another binary than the debug build, and CHROMIUM another browser than the one on the path.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {import("playwright-core").Page} Page */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const BINARY = resolve(process.env.OROGEN ?? join(TARGET, "debug/orogen"));

/**
 * A folder that lasts until the tests end, which is after whatever runs in it has stopped.
 * @returns {string}
 */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "orogen-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Runs a command that must succeed, and gives its standard output.
 * @param {string[]} args
 * @param {string} [cwd]
 * @returns {string}
 */
export function run(args, cwd) {
  return execFileSync(BINARY, args, { cwd, encoding: "utf8" });
}

/**
 * @typedef {object} Server
 * @property {string} url
 * @property {(signal: NodeJS.Signals) => void} signal
 * @property {() => Promise<unknown>} stop
 * @property {() => Promise<Server>} startAgain On the same port.
 */

/**
 * Starts a command that listens, until the test ends.
 * @param {TestContext} t
 * @param {string[]} args
 * @param {string} [cwd]
 * @param {string} [address]
 * @returns {Promise<Server>}
 */
export async function serve(t, args, cwd, address = "127.0.0.1:0") {
  const child = spawn(BINARY, [...args, "--listen", address], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "exit");
  const stop = () => {
    child.kill();
    // A suspended process would not hear of it.
    child.kill("SIGCONT");
    return closed;
  };
  t.after(stop);
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(/http:\/\/\S+/)?.[0];
    if (!url) continue;
    return { url, stop, signal: (name) => child.kill(name), startAgain: () => serve(t, args, cwd, new URL(url).host) };
  }
  throw new Error(`orogen ${args.join(" ")} ended without printing a URL`);
}

/**
 * Waits until an element's text matches.
 * @param {Page} page
 * @param {string} id
 * @param {RegExp} hasText
 */
export function shows(page, id, hasText) {
  return page.locator(`#${id}`, { hasText }).waitFor();
}

/**
 * Opens a page until the test ends. An uncaught error in it, or a request to another origin, fails the test.
 * @param {TestContext} t
 * @param {string} url
 * @param {{width: number, height: number}} [viewport]
 * @returns {Promise<Page>}
 */
export async function openPage(t, url, viewport = { width: 1280, height: 800 }) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "no chromium on the path: install it, or set CHROMIUM");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  /** @type {string[]} */
  const faults = [];
  t.after(() => browser.close());

  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`a request for ${request.url()}`);
  });
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  return page;
}

/**
 * Saves a picture of the page in target/screenshots.
 * @param {Page} page
 * @param {string} name
 */
export async function screenshot(page, name) {
  await page.screenshot({ path: join(TARGET, "screenshots", `${name}.png`) });
}
