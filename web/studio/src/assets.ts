// The files that a project names. Blobs pass between workers and into storage without being copied.

import type { Size } from "./project.ts";

/** Rows of sRGB, four bytes to a pixel. */
export interface StoredPixels extends Size {
  data: Blob;
}

/** Disparity in 16-bit words, of which `bits` are used. */
export interface StoredDepth extends StoredPixels {
  bits: 8 | 16;
}

export interface Photo extends Size {
  file: Blob;
  extension: string;
  /** Enough for the preview, which then need not decode the file again. */
  reduced: StoredPixels;
  thumbnail: Blob;
  depth: StoredDepth;
}

export type PhotoWithoutDepth = Omit<Photo, "depth"> & { depth?: StoredDepth };

export interface Music {
  file: Blob;
}

/** Each by its path in the project. */
export interface Assets {
  photos: Record<string, Photo>;
  music: Record<string, Music>;
}

export interface DepthModel {
  name: string;
  file: Blob;
}
