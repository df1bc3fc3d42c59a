// A player's stay in one world, which outlasts any one connection.

import { Body } from "./body.js";
import { Connection } from "./connection.js";
import { drawMinimap } from "./minimap.js";
import { element, show } from "./page.js";
import { readRecords } from "./records.js";
import { GLOW, Scene } from "./scene.js";
import { SKY, Terrain } from "./terrain.js";

/**
 * @typedef {object} Settings
 * @property {(hello: import("./connection.js").Hello) => void} adapt Is told what the server allows.
 * @property {() => number} radius
 * @property {() => string} token
 */

/** The most time that one frame moves the player by, in milliseconds. */
const LONGEST_FRAME = 250;
/** The pixels that the pointer is dragged to turn by a radian. */
const DRAG = 250;

const canvas = element("view", HTMLCanvasElement);
const minimap = /** @type {CanvasRenderingContext2D} */ (element("minimap", HTMLCanvasElement).getContext("2d"));

export class Visit {
  terrain = new Terrain();
  /** @type {Body | null} There is none until the server has said where to start. */
  body = null;
  /** @type {Set<string>} */
  keys = new Set();
  /** What the player was last told of its edits. */
  notice = "";
  /** @type {Map<string, string>} Why each of these sections cannot be had. */
  missing = new Map();
  /** The view that the server has sent in full, as `viewOf` gives it. */
  completed = "";
  lastFrame = performance.now();
  lastArrival = performance.now();
  lastMove = "";
  lastPicture = "";

  /**
   * @param {string} world Its id.
   * @param {Settings} settings
   */
  constructor(world, settings) {
    this.settings = settings;
    const gl = canvas.getContext("webgl2", { alpha: false });
    this.scene = gl && new Scene(gl, this.terrain);
    this.connection = new Connection(world, {
      joined: (hello) => this.join(hello),
      records: (message) => this.receive(message),
      tell: (text) => (this.notice = text),
    });
    this.watchInput();
    this.frame();
  }

  /** @param {import("./connection.js").Hello} hello */
  join(hello) {
    this.settings.adapt(hello);
    this.terrain.restart(hello.world);
    this.missing.clear();
    this.completed = "";
    this.lastMove = "";
    this.body?.rejoin(hello.world);
    this.body ??= new Body(this.terrain, hello.world);
  }

  /** @param {ArrayBuffer} message */
  receive(message) {
    const { terrain, missing } = this;
    readRecords(message, {
      section: (position, blocks) => terrain.add(position, blocks),
      unload: (position) => {
        terrain.remove(position);
        missing.delete(String(position));
      },
      block: (position, state) => terrain.set(position, state),
      unavailable: (position, reason) => {
        if (terrain.isBeyondBorder(position)) {
          terrain.add(position, SKY);
        } else {
          terrain.add(position);
          missing.set(String(position), reason);
        }
      },
      cursor: (center, radius, completed) => (this.completed = completed >= radius ** 2 ? viewOf(center, radius) : ""),
    });
    // No earlier than any section's own time, or drawing would stop before that one's glow has faded.
    this.lastArrival = performance.now();
  }

  watchInput() {
    canvas.focus();
    canvas.onkeydown = (event) => {
      const { body } = this;
      if (!body || event.ctrlKey || event.metaKey || event.altKey) return;
      if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
      this.keys.add(event.code);
      if (event.repeat) return;
      if (event.code === "KeyF") body.flying = !body.flying;
      if (event.code === "KeyQ") this.edit(body.target()?.block, "minecraft:air");
      if (event.code === "KeyE") this.edit(body.target()?.before, "minecraft:stone");
    };
    canvas.onkeyup = (event) => this.keys.delete(event.code);
    canvas.onblur = () => this.keys.clear();
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => event.buttons && this.body?.turn(event.movementX / DRAG, -event.movementY / DRAG);
  }

  /**
   * @param {number[] | undefined} position
   * @param {string} state
   */
  edit(position, state) {
    if (position) this.connection.edit(position, state, this.settings.token());
  }

  frame() {
    const now = performance.now();
    const elapsed = Math.min(now - this.lastFrame, LONGEST_FRAME);
    this.lastFrame = now;
    if (this.body) {
      this.body.advance(this.keys, elapsed / 1000);
      this.sendMove(this.body);
      this.draw(this.body, now, elapsed);
    }
    this.showStatus();
    requestAnimationFrame(() => this.frame());
  }

  /** @param {Body} body */
  sendMove({ feet }) {
    const move = { type: "move", position: feet.map(Math.floor), radius: this.settings.radius() };
    if (JSON.stringify(move) !== this.lastMove) this.connection.send(move);
    this.lastMove = JSON.stringify(move);
  }

  showStatus() {
    const { trouble, unsavedEdits } = this.connection;
    const block = this.body?.feet.map(Math.floor);
    const isComplete = block && this.completed === viewOf(block.map((at) => at >> 4), this.settings.radius());
    const progress = isComplete ? "complete" : "arriving";
    show("progress", trouble?.status ?? (unsavedEdits ? "saving" : progress));
    element("progress", HTMLElement).classList.toggle("trouble", Boolean(trouble?.reason));
    show("position", block?.join(", ") ?? "–");
    show("sections", String(this.terrain.sections.size));

    const [missing] = this.missing.values();
    const messages = [
      trouble?.reason,
      trouble && unsavedEdits && "Your last edits are not saved yet.",
      this.notice,
      missing && `Some terrain is missing: ${missing}.`,
      !this.scene && "This browser has no WebGL 2, so only the map is drawn.",
    ];
    show("message", messages.filter(Boolean).join("\n"));
  }

  /**
   * Nothing is drawn while nothing changes.
   * @param {Body} body
   * @param {number} now
   * @param {number} elapsed
   */
  draw(body, now, elapsed) {
    const { scene } = this;
    const radius = this.settings.radius();
    const size = [canvas.clientWidth, canvas.clientHeight];
    const glow = Math.min(now - this.lastArrival, GLOW);
    const meshing = scene && this.terrain.stale.size > 0 && now;
    const picture = String([body.eyes.map((at) => at.toFixed(2)), body.gaze, size, this.lastArrival, glow, meshing]);
    canvas.ariaBusy = String(picture !== this.lastPicture);
    if (picture === this.lastPicture) return;
    this.lastPicture = picture;
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    if (!scene) this.terrain.stale.clear();
    scene?.update(elapsed);
    scene?.draw(body, radius, now);
    drawMinimap(minimap, body, radius, now);
  }
}

/**
 * @param {number[]} center A section.
 * @param {number} radius
 */
function viewOf(center, radius) {
  return String([center, radius]);
}
