// The page that walks a world.

import { Body } from "./body.js";
import { drawMinimap } from "./minimap.js";
import { api, element, show, showError, tokenField, walkLink } from "./page.js";
import { readRecords } from "./records.js";
import { GLOW, Scene } from "./scene.js";
import { Terrain } from "./terrain.js";

/** @typedef {import("./page.js").World} World */

/** The most time that one frame moves the player by, in milliseconds. */
const LONGEST_FRAME = 250;

const query = new URLSearchParams(location.search);
const canvas = element("view", HTMLCanvasElement);
const radius = element("radius", HTMLInputElement);
const token = tokenField();

class Visit {
  /** @param {World} world */
  constructor(world) {
    this.terrain = new Terrain(world);
    this.body = new Body(this.terrain, world.spawn);
    const gl = canvas.getContext("webgl2", { alpha: false });
    this.scene = gl && new Scene(gl, this.terrain);
    if (!gl) show("message", "This browser has no WebGL 2, so only the map is drawn.");
    this.minimap = /** @type {CanvasRenderingContext2D} */ (element("minimap", HTMLCanvasElement).getContext("2d"));
    /** @type {Set<string>} */
    this.keys = new Set();
    this.lastFrame = this.lastArrival = performance.now();
    this.lastMove = this.lastPicture = "";

    const route = `/api/v1/worlds/${encodeURIComponent(world.id)}/play`;
    this.socket = new WebSocket(location.origin.replace("http", "ws") + route);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => (typeof data === "string" ? this.hear(JSON.parse(data)) : this.receive(data));
    this.socket.onclose = ({ reason }) => {
      show("progress", "offline");
      show("message", `Not connected${reason && `: ${reason}`}. Reload the page to try again.`);
    };
  }

  /** @param {{type: string, radius: number, max_radius: number, message: string}} message */
  hear(message) {
    if (message.type === "hello") {
      radius.max = String(message.max_radius);
      radius.value = query.get("radius") ?? String(message.radius);
      this.watchInput();
      this.frame();
    } else if (message.type === "error") {
      show("message", `The server refused: ${message.message}.`);
    } else if (message.type === "saved") {
      show("message", "");
    }
  }

  /** @param {ArrayBuffer} message */
  receive(message) {
    const { terrain } = this;
    this.lastArrival = performance.now();
    readRecords(message, {
      section: (position, blocks) => terrain.add(position, blocks),
      unload: (position) => terrain.remove(position),
      block: (position, state) => terrain.set(position, state),
      unavailable: (position, reason) => {
        terrain.add(position);
        show("message", `Some terrain is missing: ${reason}.`);
      },
      cursor: (reach, completed) => show("progress", completed >= reach * reach ? "complete" : "arriving"),
    });
    show("sections", String(terrain.sections.size));
  }

  watchInput() {
    canvas.focus();
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (/^(Arrow|Space)/.test(event.code)) event.preventDefault();
      this.keys.add(event.code);
      if (event.repeat) return;
      if (event.code === "KeyF") this.body.flying = !this.body.flying;
      if (event.code === "KeyQ") this.edit(this.body.target()?.block, "minecraft:air");
      if (event.code === "KeyE") this.edit(this.body.target()?.before, "minecraft:stone");
    };
    canvas.onkeyup = (event) => this.keys.delete(event.code);
    canvas.onblur = () => this.keys.clear();
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => event.buttons && this.body.turn(event.movementX / 250, -event.movementY / 250);
    radius.onpointerup = () => canvas.focus();
  }

  /**
   * @param {number[] | undefined} position
   * @param {string} state
   */
  edit(position, state) {
    if (!position) return;
    this.send(JSON.stringify({ type: "edit", token: token.value.trim() || null, blocks: [{ position, state }] }));
  }

  /** @param {string} message */
  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(message);
  }

  frame() {
    const { body, scene } = this;
    const now = performance.now();
    const elapsed = Math.min(now - this.lastFrame, LONGEST_FRAME);
    this.lastFrame = now;
    body.advance(this.keys, elapsed / 1000);

    const position = body.feet.map(Math.floor);
    const move = JSON.stringify({ type: "move", position, radius: radius.valueAsNumber });
    if (move !== this.lastMove) this.send((this.lastMove = move));
    show("position", position.join(", "));
    show("radius-shown", radius.value);

    // Nothing is drawn while nothing changes.
    const size = [canvas.clientWidth, canvas.clientHeight];
    const glow = Math.min(now - this.lastArrival, GLOW);
    const meshing = scene && this.terrain.stale.size > 0 && now;
    const picture = String([body.eyes.map((at) => at.toFixed(2)), body.gaze, size, this.lastArrival, glow, meshing]);
    canvas.ariaBusy = String(picture !== this.lastPicture);
    if (picture !== this.lastPicture) {
      this.lastPicture = picture;
      if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
      if (!scene) this.terrain.stale.clear();
      scene?.update(elapsed);
      scene?.draw(body, radius.valueAsNumber, now);
      drawMinimap(this.minimap, body, radius.valueAsNumber, now);
    }
    requestAnimationFrame(() => this.frame());
  }
}

async function start() {
  /** @type {World[]} */
  const worlds = await api("worlds");
  const id = query.get("world") ?? worlds[0].id;
  const chooser = element("world", HTMLSelectElement);
  chooser.append(...worlds.map((world) => new Option(world.id, world.id)));
  chooser.value = id;
  chooser.onchange = () => location.assign(walkLink(chooser.value));

  const world = worlds.find((world) => world.id === id);
  if (!world) throw new Error(`There is no world ${id}.`);
  document.title = `${id} · Orogen`;
  new Visit(world);
}

start().catch(showError);
