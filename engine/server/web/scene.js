// Draws the terrain from the player's eyes, with WebGL.

import { PARTS, VERTEX_BYTES, mesh } from "./mesh.js";
import { FLUID } from "./records.js";
import { moved } from "./terrain.js";

/**
 * @typedef {import("./terrain.js").Section} Section
 * @typedef {{section: Section, layers: ({buffer: WebGLBuffer, count: number} | null)[]}} Model
 */

/** How long a section glows after it arrives, in milliseconds. */
export const GLOW = 700;
/** How long a frame may spend on meshes, in milliseconds. */
const MESHING = 12;

/**
 * What the eyes are in. It tints all that is seen, and hides most of what is `sight` blocks away.
 * @typedef {{color: number[], sight: number}} Medium
 */

/** @type {Medium} */
const OPEN_AIR = { color: [0.62, 0.78, 0.95], sight: Infinity };
const SIGHT_IN_WATER = 28;
const SIGHT_IN_LAVA = 2;

// Positions are relative to the eyes, so that they stay exact far from the origin.
const VERTEX_SHADER = `#version 300 es
  layout(location = 0) in vec3 corner;
  layout(location = 1) in vec4 color;
  uniform vec3 origin;
  uniform mat3 turn;
  uniform float aspect;
  out vec3 local, seen;
  out vec4 tint;
  void main() {
    local = corner / ${PARTS}.0;
    seen = (origin + local) * turn;
    tint = color;
    gl_Position = vec4(1.4 * seen.x / aspect, 1.4 * seen.y, seen.z - 0.2, seen.z);
  }`;

const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  uniform float glow, horizon, murk;
  uniform vec3 medium;
  in vec3 local, seen;
  in vec4 tint;
  out vec4 pixel;
  void main() {
    float grain = fract(sin(dot(floor(local + 0.002), vec3(12.99, 78.23, 37.72))) * 437.58);
    vec3 lit = mix(tint.rgb * (0.94 + 0.1 * grain), vec3(1.0, 0.85, 0.4), 0.7 * glow);
    if (murk > 0.0) lit *= 0.25 + medium;
    // Only a fluid's surface is ever seen from behind, and the day shines through it.
    if (!gl_FrontFacing) lit = mix(lit, vec3(1.0), 0.45 + 0.15 * grain);
    float haze = smoothstep(0.5, 1.1, length(seen) / horizon);
    float veil = murk > 0.0 ? max(haze, 1.0 - 0.65 * exp(-murk * length(seen))) : 0.75 * haze;
    pixel = vec4(mix(lit, medium, veil), tint.a);
  }`;

/**
 * @param {import("./records.js").State} state The block at the eyes.
 * @returns {Medium}
 */
function mediumOf({ shape, color, name }) {
  if (shape !== FLUID) return OPEN_AIR;
  return { color: color.map((channel) => channel / 255), sight: name.includes("lava") ? SIGHT_IN_LAVA : SIGHT_IN_WATER };
}

export class Scene {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./terrain.js").Terrain} terrain
   */
  constructor(gl, terrain) {
    this.gl = gl;
    this.terrain = terrain;
    /** @type {Map<string, Model>} */
    this.models = new Map();

    const program = gl.createProgram();
    const sources = new Map([[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]);
    for (const [type, source] of sources) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
    gl.useProgram(program);
    const names = ["origin", "turn", "aspect", "glow", "horizon", "murk", "medium"];
    this.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(program, name)]));
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    [0, 1].forEach((attribute) => gl.enableVertexAttribArray(attribute));
    this.clear(OPEN_AIR.color);
  }

  /** @param {number[]} color */
  clear([red, green, blue]) {
    const { gl } = this;
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * Brings the models of changed sections up to date, for as long as this frame allows.
   * @param {number} lastFrame How long the last frame took. Where drawing is slow, meshing may be too.
   */
  update(lastFrame) {
    const { gl, terrain } = this;
    const deadline = performance.now() + Math.max(MESHING, lastFrame / 2);
    for (const key of terrain.stale) {
      if (performance.now() > deadline) return;
      terrain.stale.delete(key);
      this.models.get(key)?.layers.forEach((layer) => layer && gl.deleteBuffer(layer.buffer));
      this.models.delete(key);
      const section = terrain.sections.get(key);
      const layers = section ? mesh(terrain, section).map((vertices) => this.upload(vertices)) : [];
      if (section && layers.some(Boolean)) this.models.set(key, { section, layers });
    }
  }

  /** @param {Uint8Array} vertices */
  upload(vertices) {
    if (vertices.length === 0) return null;
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    return { buffer, count: vertices.length / VERTEX_BYTES };
  }

  /**
   * @param {import("./body.js").Body} body
   * @param {number} radius
   * @param {number} now
   */
  draw({ eyes, gaze, yaw, pitch }, radius, now) {
    const { gl, uniforms } = this;
    const right = [Math.cos(yaw), 0, Math.sin(yaw)];
    const up = [-Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch), Math.cos(yaw) * Math.sin(pitch)];
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    const { color, sight } = mediumOf(this.terrain.stateAt(eyes));
    gl.uniform3fv(uniforms.medium, color);
    gl.uniform1f(uniforms.murk, 1 / sight);
    this.clear(color);
    gl.uniformMatrix3fv(uniforms.turn, false, [...right, ...up, ...gaze]);
    gl.uniform1f(uniforms.aspect, gl.canvas.width / gl.canvas.height);
    gl.uniform1f(uniforms.horizon, 16 * (radius + 1));

    gl.enable(gl.CULL_FACE);
    for (const pass of [0, 1]) {
      if (pass) gl.enable(gl.BLEND);
      if (pass && sight < Infinity) gl.disable(gl.CULL_FACE);
      for (const { section, layers } of this.models.values()) {
        const layer = layers[pass];
        const origin = moved(moved([0, 0, 0], section.position, 16), eyes, -1);
        const ahead = origin.reduce((sum, coordinate, axis) => sum + (coordinate + 8) * gaze[axis], 0);
        if (!layer || ahead < -14) continue;
        gl.uniform3fv(uniforms.origin, origin);
        gl.uniform1f(uniforms.glow, Math.max(0, 1 - (now - section.arrival) / GLOW));
        gl.bindBuffer(gl.ARRAY_BUFFER, layer.buffer);
        gl.vertexAttribPointer(0, 3, gl.UNSIGNED_BYTE, false, VERTEX_BYTES, 0);
        gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, VERTEX_BYTES, 4);
        gl.drawArrays(gl.TRIANGLES, 0, layer.count);
      }
    }
    gl.disable(gl.BLEND);
  }
}
