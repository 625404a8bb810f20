// Fetches a GLB, checks that it is whole, and makes a show of it.

import { Mesh, type Object3D, Texture } from "three";
import { GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { type AssetExtras, formatVersion, type SceneExtras } from "./format.ts";
import { withGaussians } from "./gaussians.ts";
import { panoramaShow, photoShow } from "./layers.ts";
import { modelShow } from "./model.ts";
import type { Drawable, Show } from "./show.ts";

interface Gltf {
  asset?: { generator?: string; extras?: { oriel?: AssetExtras } };
  scene?: number;
  scenes?: { extras?: { oriel?: SceneExtras } }[];
  images?: { bufferView: number; mimeType: string }[];
}

/** A file that has been checked. A browser may keep a blob on disk. */
export interface Glb {
  extras: SceneExtras;
  blob: Blob;
}

/** Before the JSON: the file's magic, version and length, and the chunk's length and type. */
const headerBytes = 20;
const chunkHeaderBytes = 8;

function damaged(): never {
  throw new Error("it is damaged");
}

/** RFC 1950. */
function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (let i = 0; i < bytes.length; ++i) {
    low = (low + (bytes[i] ?? 0)) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

/** Gives the first `count` bytes of a body as soon as they have come, or all of a shorter one. */
function readerOf(response: Response): (count: number) => Promise<Uint8Array<ArrayBuffer>> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  return async (count) => {
    while (length < count) {
      const chunk = (await reader?.read())?.value;
      if (!chunk) break;
      chunks.push(chunk);
      length += chunk.length;
    }
    const bytes = new Uint8Array(length);
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes.subarray(0, count);
  };
}

function parsed(json: Uint8Array): Gltf {
  try {
    return JSON.parse(new TextDecoder().decode(json)) as Gltf;
  } catch {
    damaged();
  }
}

/** Calls `described` early, since the extras come first in a file. */
export async function fetchGlb(address: string, described: (extras: SceneExtras) => void, signal: AbortSignal): Promise<Glb> {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  const first = readerOf(response);
  const all = async (count: number) => {
    const bytes = await first(count);
    if (bytes.length < count) throw new Error("it is cut short");
    return bytes;
  };
  // Many hosts answer a wrong address with a page.
  if (new TextDecoder().decode(await first(4)) !== "glTF") throw new Error("it is not a GLB file");
  const header = new DataView((await all(headerBytes)).buffer);
  const jsonEnd = headerBytes + header.getUint32(12, true);
  const { asset, scenes, scene = 0 } = parsed((await all(jsonEnd)).subarray(headerBytes));
  const extras = scenes?.[scene]?.extras?.oriel;
  if (!extras) throw new Error("it was not made by `oriel export`");
  if (extras.version > formatVersion) throw new Error("it needs a newer player");
  described(extras);

  const bytes = await all(header.getUint32(8, true));
  // A tool that rewrites the file may keep the old sum, but it names itself as the generator.
  const sum = asset?.generator === "Oriel" ? asset.extras?.oriel?.adler32 : undefined;
  if (sum !== undefined && sum !== adler32(bytes.subarray(jsonEnd + chunkHeaderBytes))) damaged();
  await first(Infinity); // Only a response that is read to its end is cached.
  return { extras, blob: new Blob([bytes]) };
}

/** GLTFLoader would fetch each from a `blob:` address, which a strict policy forbids, and would hide a failure. */
async function decodePictures(parser: GLTFParser): Promise<Texture<ImageBitmap>[]> {
  const pictures = await Promise.all(
    ((parser.json as Gltf).images ?? []).map(async ({ bufferView, mimeType }) => {
      const blob = new Blob([(await parser.getDependency("bufferView", bufferView)) as ArrayBuffer], { type: mimeType });
      const bitmap = await createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" }).catch(damaged);
      return Object.assign(new Texture(bitmap), { flipY: false, needsUpdate: true });
    }),
  );
  parser.loadImageSource = (index) => Promise.resolve(pictures[index]?.clone() ?? damaged());
  return pictures;
}

/** For a file with no sum. A download that broke off can leave zeros, and the triangles come last. */
function checkTriangles(root: Object3D): void {
  root.traverse((object) => {
    if (object instanceof Mesh && (object as Mesh).geometry.index?.array.every((corner) => corner === 0)) damaged();
  });
}

export async function openGlb({ extras, blob }: Glb): Promise<Show> {
  let pictures: Texture<ImageBitmap>[] = [];
  const loader = new GLTFLoader().register((parser) => ({
    name: "oriel",
    beforeRoot: async () => void (pictures = await decodePictures(parser)),
  }));
  const gltf = await loader.parseAsync(await blob.arrayBuffer(), "");
  gltf.scenes.forEach(checkTriangles);
  const show = async (drawable: Drawable): Promise<Show> => {
    const whole = extras.gaussians ? await withGaussians(drawable, gltf, extras.gaussians) : drawable;
    return { ...whole, extras, pictures };
  };
  switch (extras.kind) {
    case "photo":
      return show(photoShow(gltf.scene, extras, pictures));
    case "panorama":
      return show(panoramaShow(gltf.scenes, extras));
    case "model":
      return show(await modelShow(gltf, extras));
    case "move":
      throw new Error("it holds a camera's move for an editor; export it again without --motion or --path");
    default:
      throw new Error("it needs a newer player");
  }
}
