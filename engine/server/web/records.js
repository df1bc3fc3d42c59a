// Reads the server's binary messages. docs/protocol.md has the layout.

export const [AIR, SOLID, FLUID, PLANT] = [0, 1, 2, 3];
export const SECTION_BLOCKS = 4096;
const [SECTION, UNLOAD, BLOCK, CURSOR, UNAVAILABLE] = [1, 2, 3, 4, 5];

/**
 * @typedef {import("./page.js").Vector} Vector
 * @typedef {{shape: number, color: Vector, name: string}} State
 * @typedef {{palette: State[], indices: Uint16Array | null}} Blocks `indices` is null if there is one state.
 * @typedef {object} Listener
 * @property {(section: Vector, blocks: Blocks) => void} section
 * @property {(section: Vector) => void} unload
 * @property {(block: Vector, state: State) => void} block
 * @property {(center: Vector, radius: number, completed: number) => void} cursor
 * @property {(section: Vector, reason: string) => void} unavailable
 */

class Reader {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.view = new DataView(buffer);
    this.at = 0;
  }

  byte() {
    return this.view.getUint8(this.at++);
  }

  int() {
    this.at += 4;
    return this.view.getInt32(this.at - 4, true);
  }

  varint() {
    for (let number = 0, shift = 0; ; shift += 7) {
      const byte = this.byte();
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  /** @param {number} length */
  text(length) {
    this.at += length;
    return new TextDecoder().decode(new Uint8Array(this.view.buffer, this.at - length, length));
  }

  /** @returns {State} */
  state() {
    return { shape: this.byte(), color: [this.byte(), this.byte(), this.byte()], name: this.text(this.varint()) };
  }

  /** @returns {Blocks} */
  blocks() {
    const palette = Array.from({ length: this.varint() }, () => this.state());
    if (palette.length === 1) return { palette, indices: null };
    const indices = new Uint16Array(SECTION_BLOCKS);
    for (let start = 0; start < SECTION_BLOCKS; ) {
      const end = start + this.varint();
      indices.fill(this.varint(), start, end);
      start = end;
    }
    return { palette, indices };
  }
}

/**
 * @param {ArrayBuffer} message
 * @param {Listener} listener
 */
export function readRecords(message, listener) {
  const reader = new Reader(message);
  while (reader.at < message.byteLength) {
    const kind = reader.byte();
    /** @type {Vector} */
    const position = [reader.int(), reader.int(), reader.int()];
    const length = reader.int();
    const end = reader.at + length;
    if (kind === SECTION) listener.section(position, reader.blocks());
    else if (kind === UNLOAD) listener.unload(position);
    else if (kind === BLOCK) listener.block(position, reader.state());
    else if (kind === CURSOR) listener.cursor(position, reader.int(), reader.int());
    else if (kind === UNAVAILABLE) listener.unavailable(position, reader.text(length));
    reader.at = end;
  }
}
