// Real exports, and what is measured in pictures of them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";

import { PNG } from "pngjs";

export const checkout = resolve(import.meta.dirname, "../..");
export const program = resolve(process.env.ORIEL ?? join(checkout, "build/bin/oriel"));
export const folder = mkdtempSync(join(tmpdir(), "oriel-web-"));
export const playerPackage = join(program, "../../web/package");

export const card = ["card.png", "--focus", "2", "--zoom", "1", "--fit", "cover"];
export const stillCard = [...card, "--viewpoint", "pointer,tilt"];
export const room = "room.png --projection equirect --depth room_metres.npy --depth-kind distance".split(" ");

let hasInputs = false;
const exported = new Map();

after(() => rmSync(folder, { recursive: true }));

export function run(command, ...args) {
  if (!hasInputs) execFileSync("python", [join(checkout, "tests/cli/web_scenes.py"), folder]);
  hasInputs = true;
  execFileSync(command, args, { cwd: folder, stdio: "pipe" });
}

/** The path of an export, which is made once. */
export function exportOf(ending, ...args) {
  const key = [ending, ...args].join();
  if (!exported.has(key)) {
    const path = join(folder, `export${exported.size}${ending}`);
    run(program, "export", ...args, "-o", path);
    exported.set(key, path);
  }
  return exported.get(key);
}

/** The program's own picture. */
export function nativeRender(...args) {
  run(program, "render", ...args, "-o", "native.png");
  return PNG.sync.read(readFileSync(join(folder, "native.png")));
}

export function samplePhoto() {
  run(join(dirname(program), "oriel-sample"), ".", "--size", "480x270");
  return ["sample.jpg", "--zoom", "1.1"];
}

/** Of the pixels whose colour passes, from (0, 0) at the top left to (1, 1). */
export function centreOf({ width, height, data }, passes) {
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < width * height; ++i)
    if (passes(data[4 * i], data[4 * i + 1], data[4 * i + 2]))
      [x, y, count] = [x + (i % width) + 0.5, y + Math.floor(i / width) + 0.5, count + 1];
  assert.ok(count > 10, "the colour is not in the picture");
  return { x: x / count / width, y: y / count / height };
}

/** The share of pixels whose colour passes. */
export function shareOf({ data }, passes) {
  let count = 0;
  for (let i = 0; i < data.length; i += 4) if (passes(data[i], data[i + 1], data[i + 2])) ++count;
  return count / (data.length / 4);
}

export function cropOf(picture, x, y, width, height) {
  const part = new PNG({ width, height });
  PNG.bitblt(picture, part, x, y, width, height, 0, 0);
  return part;
}

/** Where the card's red mark and its green one are. */
export function marks(picture) {
  return { near: centreOf(picture, (red) => red > 140), far: centreOf(picture, (_, green) => green > 140) };
}

/** Through a window, what is behind the glass follows the eye, and what is before it goes the other way. */
export function assertEyeMoved(rest, picture, { right = 0, up = 0 }) {
  const { near, far } = marks(picture);
  for (const [axis, way] of [
    ["x", right],
    ["y", -up],
  ]) {
    const moves = [far[axis] - rest.far[axis], rest.near[axis] - near[axis]];
    const fits = (move) => (way === 0 ? Math.abs(move) < 0.004 : way * move > 0.004);
    assert.ok(moves.every(fits), `along ${axis}, far moved by ${moves[0]} and near by ${-moves[1]}`);
  }
}

export function psnr(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let sum = 0;
  for (let i = 0; i < a.data.length; ++i) if (i % 4 < 3) sum += (a.data[i] - b.data[i]) ** 2;
  return 10 * Math.log10((255 ** 2 * 3 * a.width * a.height) / sum);
}
