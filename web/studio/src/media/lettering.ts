// Titles, set in the browser's fonts.

/** Each by the name that `oriel render` knows it by. */
export const fonts: Record<string, { label: string; css: string }> = {
  "Sans Bold": { label: "Sans", css: "700 1px sans-serif" },
  "Serif Bold": { label: "Serif", css: "700 1px serif" },
  "Serif Italic": { label: "Italic", css: "italic 1px serif" },
  "Monospace Bold": { label: "Mono", css: "700 1px monospace" },
};
export const usualFont = "Sans Bold";

const leading = 1.17;
const trialPx = 200;
const longestSidePx = 4096;

function layOut(text: string, font: string, fontPx: number) {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  const style = { font: (fonts[font] ?? fonts[usualFont]!).css.replace("1px", `${fontPx}px`), textAlign: "center" };
  Object.assign(context, style);
  const lines = text
    .split("\n")
    .map((line, index) => ({ line, y: index * leading * fontPx, ink: context.measureText(line) }));
  const inked = lines.filter(({ line }) => line.trim() !== "");
  const left = Math.max(...inked.map(({ ink }) => ink.actualBoundingBoxLeft));
  const top = Math.max(...inked.map(({ y, ink }) => ink.actualBoundingBoxAscent - y));
  const width = left + Math.max(...inked.map(({ ink }) => ink.actualBoundingBoxRight));
  const height = top + Math.max(...inked.map(({ y, ink }) => ink.actualBoundingBoxDescent + y));
  return { context, style, lines, left, top, width: Math.max(1, width), height: Math.max(1, height) };
}

export const heightInFontSizes = (text: string, font: string): number => layOut(text, font, trialPx).height / trialPx;

/** The characters that no font here has, and that would be drawn as the box for one that does not exist. */
export function missingFrom(text: string, font: string): string[] {
  const side = 24;
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true })!;
  context.font = (fonts[font] ?? fonts[usualFont]!).css.replace("1px", "16px");
  const lookOf = (character: string): string => {
    context.clearRect(0, 0, side, side);
    context.fillText(character, 2, 18);
    return context.getImageData(0, 0, side, side).data.join();
  };
  const box = lookOf("\u{10FFFF}");
  return [...new Set(text.match(/[^\p{Z}\p{Cc}\p{Cf}\p{M}]/gu))].filter((character) => lookOf(character) === box);
}

/** In white on black, cropped to the ink. */
export function letter(text: string, font: string, wantedPx: number): { picture: ImageData; fontPx: number } {
  const trial = layOut(text, font, trialPx);
  const fontPx = Math.min(Math.max(wantedPx, 64), (trialPx * longestSidePx) / Math.max(trial.width, trial.height));
  const { context, style, lines, left, top, width, height } = layOut(text, font, fontPx);
  const { canvas } = context;
  [canvas.width, canvas.height] = [Math.ceil(width), Math.ceil(height)];
  context.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(context, style, { fillStyle: "white" });
  for (const { line, y } of lines) context.fillText(line, left, top + y);
  return { picture: context.getImageData(0, 0, canvas.width, canvas.height), fontPx };
}
