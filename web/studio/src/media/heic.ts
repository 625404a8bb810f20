// HEIC photos and their depth, through libheif's C interface, since no browser gives the depth.

import type { DepthValues } from "../engine/module.ts";
import { srgbFromDisplayP3 } from "./colour.ts";

type Call = (...values: number[]) => number;
type Libheif = Record<`_heif_${string}`, Call> & {
  _malloc: Call;
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF64: Float64Array;
};

// From libheif's headers.
const colourSpace = { rgb: 1, any: 99 };
const chroma = { rgba: 11, any: 99 };
const channel = { y: 0, interleaved: 10 };
const rotationProperty = 0x69726f74;
const mirrorProperty = 0x696d6972;
const mirrorsSideways = 1;
const displayP3Primaries = 12;
const uniformInDistance = 2;

/** One file, in an instance of the library that is let go whole, so nothing is freed. A damaged one is a RangeError. */
class HeifFile {
  readonly lib: Libheif;
  readonly context: number;
  readonly #error: number;
  readonly out: number;

  constructor(lib: Libheif, bytes: Uint8Array) {
    this.lib = lib;
    this.#error = lib._malloc(16);
    this.out = lib._malloc(64);
    this.context = this.call("context_alloc");
    const address = lib._malloc(bytes.length);
    lib.HEAPU8.set(bytes, address);
    this.check("context_read_from_memory_without_copy", this.context, address, bytes.length, 0);
  }

  call(name: string, ...values: number[]): number {
    return this.lib[`_heif_${name}`]!(...values);
  }

  word(address = this.out): number {
    return this.lib.HEAPU32[address / 4]!;
  }

  /** For a call that returns a `heif_error`. Gives what it wrote to `out`. */
  check(name: string, ...values: number[]): number {
    this.call(name, this.#error, ...values);
    if (this.word(this.#error) !== 0) throw new RangeError(name);
    return this.word();
  }

  plane(image: number, which: number): { width: number; height: number; row: (y: number) => Uint8Array } {
    const address = this.call("image_get_plane_readonly", image, which, this.out);
    if (address === 0) throw new RangeError("no plane");
    const stride = this.word();
    return {
      width: this.call("image_get_width", image, which),
      height: this.call("image_get_height", image, which),
      row: (y) => this.lib.HEAPU8.subarray(address + y * stride, address + (y + 1) * stride),
    };
  }

  /** An item's rotations and mirrorings, in the order that they apply. */
  turnsOf(item: number): ((depth: DepthValues) => DepthValues)[] {
    const count = this.call("item_get_transformation_properties", this.context, item, this.out, 8);
    return Array.from({ length: count }, (_, index) => this.word(this.out + 4 * index)).flatMap((id) => {
      const ask = (name: string): number => this.call(`item_get_property_${name}`, this.context, item, id);
      if (ask("type") === rotationProperty)
        return Array.from({ length: ask("transform_rotation_ccw") / 90 }, () => turnedLeft);
      if (ask("type") !== mirrorProperty) return [];
      return ask("transform_mirror") === mirrorsSideways ? [mirrored] : [mirrored, turnedLeft, turnedLeft];
    });
  }
}

function rearranged(from: DepthValues, width: number, indexOf: (x: number, y: number) => number): DepthValues {
  const data = from.data.map((_, index) => from.data[indexOf(index % width, Math.floor(index / width))]!);
  return { width, height: data.length / width, data };
}
const turnedLeft = (from: DepthValues): DepthValues =>
  rearranged(from, from.height, (x, y) => (x + 1) * from.width - 1 - y);
const mirrored = (from: DepthValues): DepthValues =>
  rearranged(from, from.width, (x, y) => (y + 1) * from.width - 1 - x);

/** Phones use that or sRGB. */
function isDisplayP3(heif: HeifFile, photo: number): boolean {
  const size = heif.call("image_handle_get_raw_color_profile_size", photo);
  if (size > 0) {
    const address = heif.lib._malloc(size);
    heif.check("image_handle_get_raw_color_profile", photo, address);
    // A profile's name is in ASCII or in UTF-16.
    const text = new TextDecoder("latin1").decode(heif.lib.HEAPU8.slice(address, address + size));
    return /(Display |DCI-)P3/.test(text.replaceAll("\0", ""));
  }
  if (heif.call("image_handle_get_color_profile_type", photo) === 0) return false;
  return heif.word(heif.check("image_handle_get_nclx_color_profile", photo, heif.out) + 4) === displayP3Primaries;
}

function colourOf(heif: HeifFile, photo: number): ImageData {
  const image = heif.check("decode_image", photo, heif.out, colourSpace.rgb, chroma.rgba, 0);
  const { width, height, row } = heif.plane(image, channel.interleaved);
  const pixels = new ImageData(width, height);
  for (let y = 0; y < height; y++) pixels.data.set(row(y).subarray(0, 4 * width), 4 * width * y);
  if (isDisplayP3(heif, photo)) srgbFromDisplayP3(pixels);
  return pixels;
}

function depthOf(heif: HeifFile, photo: number): DepthValues | undefined {
  if (heif.call("image_handle_get_list_of_depth_image_IDs", photo, heif.out, 1) !== 1) return undefined;
  const id = heif.word();
  const handle = heif.check("image_handle_get_depth_image_handle", photo, id, heif.out);
  const image = heif.check("decode_image", handle, heif.out, colourSpace.any, chroma.any, 0);
  const { width, height, row } = heif.plane(image, channel.y);
  const bits = heif.call("image_get_bits_per_pixel_range", image, channel.y);
  let data = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const bytes = row(y);
    data.set(bits > 8 ? new Uint16Array(bytes.buffer, bytes.byteOffset, width) : bytes.subarray(0, width), y * width);
  }

  const info = heif.call("image_handle_get_depth_image_representation_info", photo, id, heif.out) && heif.word();
  if (info && heif.word(info + 40) === uniformInDistance) {
    const hasRange = heif.lib.HEAPU8[info + 1] && heif.lib.HEAPU8[info + 2];
    const [near = 1, far = 10] = hasRange ? heif.lib.HEAPF64.subarray(info / 8 + 1, info / 8 + 3) : [];
    data = data.map((level) => 1 / (near + ((far - near) * level) / (2 ** bits - 1)));
  }
  // libheif has applied the image's own turns. One that has none turns with the photo.
  const turns =
    heif.turnsOf(id).length > 0 ? [] : heif.turnsOf(heif.check("context_get_primary_image_ID", heif.context, heif.out));
  return turns.reduce<DepthValues>((depth, turn) => turn(depth), { width, height, data });
}

export async function decodeHeic(
  file: Blob,
  mostMegapixels: number,
): Promise<{ bitmap: ImageBitmap; depth?: DepthValues }> {
  const script = (await import(new URL("libheif.js", location.href).href).catch(() => {
    throw new Error("The HEIC decoder could not be loaded. Check your connection, or export the photo as a JPEG.");
  })) as { default: () => Libheif | Promise<Libheif> };
  const heif = new HeifFile(await script.default(), new Uint8Array(await file.arrayBuffer()));
  const photo = heif.check("context_get_primary_image_handle", heif.context, heif.out);
  if (heif.call("image_handle_get_width", photo) * heif.call("image_handle_get_height", photo) > mostMegapixels * 1e6)
    throw new RangeError("too large");
  return { bitmap: await createImageBitmap(colourOf(heif, photo)), depth: depthOf(heif, photo) };
}
