// The two conversions of colour that browsers do not agree on.

const linearLevels = 4096;

const luminanceOf = (red: number, green: number, blue: number): number => 0.2126 * red + 0.7152 * green + 0.0722 * blue;

/**
 * In place. What lies outside sRGB is clipped and then gets its luminance back, as in `oriel render`.
 * The matrix is that of CSS Color 4, between linear lights.
 */
export function srgbFromDisplayP3({ data }: ImageData): void {
  const toLight = new Float32Array(256).map((_, level) => {
    const share = level / 255;
    return (linearLevels - 1) * (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
  });
  const toLevel = new Uint8ClampedArray(linearLevels).map((_, index) => {
    const light = index / (linearLevels - 1);
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
  });
  const white = linearLevels - 1;
  const clipped = (light: number): number => Math.max(0, Math.min(white, light));
  for (let at = 0; at < data.length; at += 4) {
    const wideRed = toLight[data[at]!]!;
    const wideGreen = toLight[data[at + 1]!]!;
    const red = 1.22494 * wideRed - 0.22494 * wideGreen;
    const green = 1.04206 * wideGreen - 0.04206 * wideRed;
    const blue = 1.09827 * toLight[data[at + 2]!]! - 0.01964 * wideRed - 0.07864 * wideGreen;
    const wanted = clipped(luminanceOf(red, green, blue));
    const has = luminanceOf(clipped(red), clipped(green), clipped(blue));
    // It is darkened, or mixed with white.
    const kept = has > wanted ? wanted / has : has < wanted ? (white - wanted) / (white - has) : 1;
    const added = wanted - kept * has + 0.5;
    data[at] = toLevel[(kept * clipped(red) + added) | 0]!;
    data[at + 1] = toLevel[(kept * clipped(green) + added) | 0]!;
    data[at + 2] = toLevel[(kept * clipped(blue) + added) | 0]!;
  }
}

export const videoColourSpace: VideoColorSpaceInit = {
  primaries: "bt709",
  transfer: "bt709",
  matrix: "bt709",
  fullRange: false,
};

/**
 * I420 in `videoColourSpace`, of a picture with even sides. Given RGB, Chromium would encode the full range,
 * which many editors and sites show with too much contrast.
 */
export function videoPlanes({ data, width, height }: ImageData): Uint8Array {
  const area = width * height;
  const planes = new Uint8Array(1.5 * area);
  for (let index = 0, at = 0; index < area; index++, at += 4)
    planes[index] = 16.5 + 0.18259 * data[at]! + 0.61423 * data[at + 1]! + 0.06201 * data[at + 2]!;
  const mean = (at: number): number =>
    (data[at]! + data[at + 4]! + data[at + 4 * width]! + data[at + 4 * width + 4]!) / 4;
  for (let y = 0, index = area; y < height; y += 2) {
    for (let at = 4 * width * y; at < 4 * width * (y + 1); at += 8, index++) {
      const red = mean(at);
      const green = mean(at + 1);
      const blue = mean(at + 2);
      planes[index] = 128.5 - 0.10064 * red - 0.33857 * green + 0.43922 * blue;
      planes[index + area / 4] = 128.5 + 0.43922 * red - 0.39894 * green - 0.04027 * blue;
    }
  }
  return planes;
}
