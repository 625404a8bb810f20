// Depth maps, in which what is nearer is brighter.

import type { StoredDepth } from "../assets.ts";
import type { DepthValues } from "../engine/module.ts";
import { closing, extensionOf, fitted, rasterised } from "./pictures.ts";

/** The photo places each outline, so a finer map would only be slower. */
const longestSidePx = 2048;

/** By the nearest value, since a mix of two would hang between their surfaces. */
function thinned(depth: DepthValues, sidePx: number): DepthValues {
  const { width, height } = fitted(depth, sidePx);
  if (width === depth.width && height === depth.height) return depth;
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(((y + 0.5) * depth.height) / height) * depth.width;
    for (let x = 0; x < width; x++)
      data[y * width + x] = depth.data[row + Math.floor(((x + 0.5) * depth.width) / width)]!;
  }
  return { width, height, data };
}

/** Of the finite values. */
function rangeOf(data: Float32Array): [least: number, span: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let i = 0; i < data.length; i++) {
    const value = data[i]!;
    if (value < least && value > -Infinity) least = value;
    if (value > most && value < Infinity) most = value;
  }
  return [least, most - least || 1];
}

/** Bytes stay bytes, so that the engine knows how coarse their steps are. Anything else fills 16 bits. */
export function storedDepth(depth: DepthValues): StoredDepth {
  const { width, height, data } = thinned(depth, longestSidePx);
  // Many maps of 16 bits are bytes that an editor has widened.
  const step = [1, 257, 256].find((each) =>
    data.every((value) => value >= 0 && value < 256 * each && Number.isInteger(value / each)),
  );
  const [least, span] = step ? [0, 65535 * step] : rangeOf(data);
  const words = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++) words[i] = Math.round(((data[i]! - least) * 65535) / span);
  return { width, height, bits: step ? 8 : 16, data: new Blob([words]) };
}

export async function depthValues({ width, height, data }: StoredDepth, sidePx = Infinity): Promise<DepthValues> {
  return thinned({ width, height, data: new Float32Array(new Uint16Array(await data.arrayBuffer())) }, sidePx);
}

/** A browser would drop the lower half of each value of a PNG of 16 bits. */
async function decodeMap(
  file: Blob,
): Promise<{ width: number; height: number; data: ArrayLike<number>; white: number }> {
  const bitsAt = 24;
  const header = new DataView(await file.slice(0, bitsAt + 1).arrayBuffer());
  if ((await extensionOf(file)) === "png" && header.getUint8(bitsAt) === 16) {
    if (header.getUint32(16) * header.getUint32(20) > 1e8) throw new RangeError();
    return { ...(await import("fast-png")).decode(await file.arrayBuffer()), white: 65535 };
  }
  const { width, height, data } = closing(await createImageBitmap(file, { colorSpaceConversion: "none" }), rasterised);
  return { width, height, data, white: 255 };
}

export async function readDepthMap(file: File): Promise<StoredDepth> {
  const { width, height, data, white } = await decodeMap(file).catch(() => {
    throw new Error(
      `“${file.name}” is not a depth map that the studio can open. Use a grey PNG, such as “oriel depth” writes.`,
    );
  });
  const channels = data.length / (width * height);
  const values = new Float32Array(width * height);
  let coloured = 0;
  for (let i = 0; i < values.length; i++) {
    const at = i * channels;
    values[i] = data[at]!;
    if (channels >= 3 && Math.abs(data[at]! - data[at + 1]!) + Math.abs(data[at + 1]! - data[at + 2]!) > white / 8)
      coloured++;
  }
  if (coloured > values.length / 20)
    throw new Error(`“${file.name}” is in colour. A depth map is grey, and brightest where things are near.`);
  return storedDepth({ width, height, data: values });
}

/** From far to near. The legend in controls.css has the same stops. */
const depthStops = [
  [30, 27, 94],
  [106, 44, 145],
  [213, 71, 112],
  [250, 150, 64],
  [255, 243, 176],
];

export function depthColours({ width, height, data }: DepthValues): ImageData {
  const levels = 256;
  const palette = new Uint8Array(4 * levels).map((_, index) => {
    const place = (Math.floor(index / 4) / levels) * (depthStops.length - 1);
    const [from = 255, to = 255] = [0, 1].map((next) => depthStops[Math.floor(place) + next]![index % 4]);
    return from + (to - from) * (place % 1);
  });
  const picture = new ImageData(width, height);
  const [colours, pixels] = [new Uint32Array(palette.buffer), new Uint32Array(picture.data.buffer)];
  const [least, span] = rangeOf(data);
  for (let i = 0; i < data.length; i++) pixels[i] = colours[Math.floor(((levels - 1) * (data[i]! - least)) / span)]!;
  return picture;
}
