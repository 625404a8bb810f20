// Photos, as upright sRGB over white, which is how `oriel render` reads them.

import type { PhotoWithoutDepth, StoredPixels } from "../assets.ts";
import type { Size } from "../project.ts";
import { storedDepth } from "./depth.ts";
import { decodeHeic } from "./heic.ts";

const mostMegapixels = 100;
const leastSidePx = 16;
/** The longer a photo is beside its height, the less of it any frame can show. */
const longestShape = 10;
const previewSidePx = 1920;
const thumbnailSidePx = 320;
/** Safari has no larger canvas than 16 MP. */
const bandPx = 4_000_000;

/** By its first bytes. Only formats that `oriel render` also reads are known. */
export async function extensionOf(file: Blob): Promise<string | undefined> {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 48).arrayBuffer()));
  const signatures = {
    jpg: /^\xff\xd8/,
    png: /^\x89PNG/,
    gif: /^GIF8/,
    webp: /^RIFF.{4}WEBP/s,
    avif: /^.{4}ftyp.*avif/s,
    heic: /^.{4}ftyp.*(hei[cx]|mif1)/s,
  };
  return Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0];
}

export function fitted({ width, height }: Size, sidePx: number): Size {
  const scale = Math.min(1, sidePx / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

export function rasterised(bitmap: ImageBitmap, { width, height }: Size = bitmap): ImageData {
  const pixels = new ImageData(width, height);
  const rows = Math.min(height, Math.ceil(bandPx / width));
  const context = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true })!;
  context.fillStyle = "white";
  context.imageSmoothingQuality = "high";
  for (let y = 0; y < height; y += rows) {
    context.fillRect(0, 0, width, rows);
    context.drawImage(bitmap, 0, -y, width, height);
    pixels.data.set(context.getImageData(0, 0, width, Math.min(rows, height - y)).data, 4 * width * y);
  }
  return pixels;
}

export async function reduced(pixels: ImageData, sidePx: number): Promise<ImageData> {
  if (Math.max(pixels.width, pixels.height) <= sidePx) return pixels;
  return closing(await createImageBitmap(pixels), (bitmap) => rasterised(bitmap, fitted(pixels, sidePx)));
}

export function closing<Result>(bitmap: ImageBitmap, use: (bitmap: ImageBitmap) => Result): Result {
  try {
    return use(bitmap);
  } finally {
    bitmap.close();
  }
}

export function encoded(pixels: ImageData, type: string): Promise<Blob> {
  const canvas = new OffscreenCanvas(pixels.width, pixels.height);
  canvas.getContext("2d")!.putImageData(pixels, 0, 0);
  return canvas.convertToBlob({ type });
}

export async function pixelsOf({ data, width, height }: StoredPixels): Promise<ImageData> {
  return new ImageData(new Uint8ClampedArray(await data.arrayBuffer()), width, height);
}

export async function decodeWhole(file: Blob): Promise<ImageData> {
  const isHeic = (await extensionOf(file)) === "heic";
  return closing(isHeic ? (await decodeHeic(file, mostMegapixels)).bitmap : await createImageBitmap(file), rasterised);
}

export async function readPhoto(file: File): Promise<PhotoWithoutDepth> {
  const extension = await extensionOf(file);
  if (!extension)
    throw new Error(`“${file.name}” is not a photo that the studio can open. Choose a JPEG, PNG, HEIC, WebP or AVIF.`);
  const damaged = (): never => {
    throw new Error(`“${file.name}” is damaged, or too large for this browser. Copy it again, or export it afresh.`);
  };
  const { bitmap, depth } =
    extension === "heic"
      ? await decodeHeic(file, mostMegapixels).catch((error: unknown) =>
          error instanceof RangeError ? damaged() : Promise.reject(error as Error),
        )
      : { bitmap: await createImageBitmap(file).catch(damaged), depth: undefined };
  const { width, height } = bitmap;
  const pixels = closing(bitmap, () => {
    if (width * height > mostMegapixels * 1e6)
      throw new Error(`“${file.name}” has more than ${mostMegapixels} megapixels. Export a smaller copy.`);
    if (Math.min(width, height) < Math.max(leastSidePx, Math.max(width, height) / longestShape))
      throw new Error(
        `“${file.name}” is too small or too narrow to move, at ${width} × ${height}. Choose another photo.`,
      );
    return rasterised(bitmap, fitted(bitmap, previewSidePx));
  });
  return {
    // A copy, since a picked file cannot be read once it has been moved or edited.
    file: new Blob([await file.arrayBuffer()]),
    extension,
    width,
    height,
    reduced: { width: pixels.width, height: pixels.height, data: new Blob([pixels.data]) },
    thumbnail: await encoded(await reduced(pixels, thumbnailSidePx), "image/jpeg"),
    depth: depth && storedDepth(depth),
  };
}
