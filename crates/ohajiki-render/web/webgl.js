// A crowd with WebGL: a square for each ball, which a shader rounds and lights as balls.js does.

/** @import { Sprite } from "ohajiki/balls.js" */

/**
 * The balls go to the shader in a texture, so many to a row, as two texels each: x, y, radius and haze, and
 * then the colour. Instanced drawing would be plainer, but it is slow where WebGL runs without a graphics card.
 */
const [ROW, FLOATS] = [1024, 8];

const VERTEX_SHADER = `#version 300 es
uniform highp sampler2D balls;
uniform vec2 size;
out vec2 offset;
flat out vec4 color;
flat out float radius;
flat out float haze;
const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
void main() {
  int index = gl_VertexID / 6;
  ivec2 texel = ivec2(2 * (index % ${ROW}), index / ${ROW});
  vec4 ball = texelFetch(balls, texel, 0);
  color = texelFetch(balls, texel + ivec2(1, 0), 0) / 255.0;
  radius = ball.z;
  haze = ball.w;
  offset = CORNERS[gl_VertexID % 6] * (radius + 0.5);
  gl_Position = vec4(((ball.xy + offset) / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform bool spheres;
uniform vec3 paper;
uniform float ratio;
in vec2 offset;
flat in vec4 color;
flat in float radius;
flat in float haze;
out vec4 pixel;
void main() {
  float inside = radius + 0.5 - length(offset);
  float fromLight = length(offset / radius + vec2(0.28, 0.36)) / 1.5;
  float shine = spheres ? max(0.0, 0.5 - 1.25 * fromLight) : 0.0;
  float rim = radius > 4.0 * ratio ? clamp(1.2 * ratio + 1.0 - inside, 0.0, 1.0) : 0.0;
  float shadow = spheres ? max(0.0, 0.75 * (fromLight - 0.4)) : 0.28 * rim;
  vec3 lit = color.rgb * max(0.0, 1.0 - shine - shadow) + shine;
  pixel = vec4(mix(lit, paper, haze), 1) * clamp(inside, 0.0, 1.0) * color.a;
}`;

export class WebGlBalls {
  canvas = document.createElement("canvas");
  #gl = this.canvas.getContext("webgl2", { antialias: false, depth: false });
  #program = this.#link();
  #texels = new Float32Array(0);

  /** False where the browser has no WebGL, and once it has taken it away. */
  get works() {
    return Boolean(this.#program) && !this.#gl?.isContextLost();
  }

  /**
   * Draws `sprites` in order, on a clear canvas with as many pixels as `like`.
   * @type {(like: HTMLCanvasElement, sprites: Sprite[], spheres: boolean, paper: number[]) => void}
   */
  draw({ width, height }, sprites, spheres, paper) {
    const [gl, program, ratio] = [this.#gl, this.#program, devicePixelRatio];
    if (!gl || !program) return;
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    const rows = Math.ceil(sprites.length / ROW);
    if (this.#texels.length < rows * ROW * FLOATS) this.#texels = new Float32Array(rows * ROW * FLOATS);
    const texels = this.#texels;
    for (let k = 0; k < sprites.length; k++) {
      const { x, y, radius, haze, look } = sprites[k];
      const at = k * FLOATS;
      texels[at] = x * ratio;
      texels[at + 1] = y * ratio;
      texels[at + 2] = radius * ratio;
      texels[at + 3] = haze;
      for (let channel = 0; channel < 4; channel++) texels[at + 4 + channel] = look.color[channel];
    }
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 2 * ROW, rows, 0, gl.RGBA, gl.FLOAT, texels);
    /** @type {(name: string) => WebGLUniformLocation | null} */
    const uniform = (name) => gl.getUniformLocation(program, name);
    gl.uniform2f(uniform("size"), width, height);
    gl.uniform1f(uniform("ratio"), ratio);
    gl.uniform1i(uniform("spheres"), Number(spheres));
    gl.uniform3f(uniform("paper"), paper[0] / 255, paper[1] / 255, paper[2] / 255);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.drawArrays(gl.TRIANGLES, 0, 6 * sprites.length);
  }

  /** @type {() => WebGLProgram | undefined} */
  #link() {
    const gl = this.#gl;
    if (!gl) return undefined;
    const program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
      const shader = gl.createShader(type);
      if (!shader) return undefined;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return undefined;
    gl.useProgram(program);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    return program;
  }
}
