// The socket to the server, which opens again when it closes, and notices when the server hangs.

import { RETRY_MS, Refusal, UNREACHABLE, api } from "./page.js";

/**
 * @typedef {{world: import("./page.js").World, radius: number, max_radius: number}} Hello
 * @typedef {{status: string, reason: string}} Trouble
 * @typedef {object} Listener
 * @property {(hello: Hello) => void} joined Each time, the server knows nothing of the player.
 * @property {(message: ArrayBuffer) => void} records
 * @property {(text: string) => void} tell Is given what the player should know. Empty text withdraws it.
 */

const BEAT_MS = 1000;
/** After so many beats without a message the server is not responding, and after so many the socket is given up. */
const SILENT_BEATS = 3;
const DEAD_BEATS = 60;

/** The answer to a plain request for the socket's route, if a player could join. */
const ONLY_LACKS_UPGRADE = 400;

/** @type {Trouble} */
const SILENCE = { status: "not responding", reason: "The server is not responding." };

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #hasJoined = false;
  #silentBeats = 0;
  /** @type {Trouble | null} */
  #absence = { status: "connecting", reason: "" };
  /** @type {Set<number>} The ids of the edits that have had no answer. */
  #unsaved = new Set();
  #lastEdit = 0;
  #mayHaveLostEdits = false;

  /**
   * @param {string} world Its id.
   * @param {Listener} listener
   */
  constructor(world, listener) {
    this.route = `worlds/${encodeURIComponent(world)}/play`;
    this.listener = listener;
    this.#open();
    setInterval(() => this.#beat(), BEAT_MS);
  }

  /** Why the view may not be the server's, if it may not. */
  get trouble() {
    return this.#socket && this.#silentBeats >= SILENT_BEATS ? SILENCE : this.#absence;
  }

  get unsavedEdits() {
    return this.#unsaved.size;
  }

  /** @param {object} message It is dropped while there is no connection. */
  send(message) {
    if (this.#hasJoined && this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * @param {number[]} position
   * @param {string} state
   * @param {string} token
   */
  edit(position, state, token) {
    if (!this.#hasJoined) return this.listener.tell("That edit was not made.");
    const id = ++this.#lastEdit;
    this.#unsaved.add(id);
    this.send({ type: "edit", id, token: token || null, blocks: [{ position, state }] });
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/${this.route}`);
    this.#socket = socket;
    this.#silentBeats = 0;
    socket.binaryType = "arraybuffer";
    socket.onclose = ({ reason }) => this.#lose(reason);
    socket.onmessage = ({ data }) => {
      this.#silentBeats = 0;
      if (typeof data === "string") this.#hear(JSON.parse(data));
      else this.listener.records(data);
    };
  }

  /** @param {Hello & {type: string, id: number | null, message: string}} message */
  #hear(message) {
    if (message.type === "hello") {
      this.#hasJoined = true;
      this.#absence = null;
      if (!this.#mayHaveLostEdits) this.listener.tell("");
      this.listener.joined(message);
    } else if (message.type === "saved" || message.type === "error") {
      if (message.id !== null) this.#unsaved.delete(message.id);
      this.listener.tell(message.type === "error" ? `The server refused: ${message.message}.` : "");
    }
  }

  /** Counts beats and not time, so that a page which was itself held up does not blame the server. */
  #beat() {
    if (!this.#socket) return;
    if (++this.#silentBeats > DEAD_BEATS) this.#lose("the server is not responding");
    else this.send({ type: "ping" });
  }

  /** @param {string} reason */
  async #lose(reason) {
    if (this.#socket) Object.assign(this.#socket, { onclose: null, onmessage: null }).close();
    this.#socket = null;
    if (this.#hasJoined) {
      this.#mayHaveLostEdits = this.#unsaved.size > 0;
      if (this.#mayHaveLostEdits) this.listener.tell("Your last edits may not have been saved.");
      this.#unsaved.clear();
      this.#hasJoined = false;
      this.#absence = { status: "reconnecting", reason: `The connection was lost${reason && `: ${reason}`}.` };
    } else {
      this.#absence = await this.#whyNot();
    }
    // The players of a restarted server should not all come back at once.
    setTimeout(() => this.#open(), RETRY_MS * (1 + Math.random()));
  }

  /**
   * A browser does not tell why a socket was refused, but a plain request for its route does.
   * @returns {Promise<Trouble>}
   */
  async #whyNot() {
    const error = await api(this.route).catch((/** @type {unknown} */ error) => error);
    if (!(error instanceof Refusal)) return { status: "reconnecting", reason: error.message ?? UNREACHABLE };
    if (error.status === ONLY_LACKS_UPGRADE) return { status: "connecting", reason: "The server answers, but its WebSocket did not open." };
    return { status: "waiting to join", reason: `You cannot join yet: ${error.reason}. This page keeps trying.` };
  }
}
