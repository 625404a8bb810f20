// The element's attributes, as numbers. A value that makes no sense counts as absent.

import type { Pair, Triple } from "./format.ts";

export interface Settings {
  uses: (name: string) => boolean;
  reducedMotion: boolean;
  contain: boolean;
  anchored: boolean;
  anaglyph: boolean;
  eye: Triple | null;
  look: Pair | null;
  fovDeg: number | null;
  viewerEye: "left" | "centre" | "right";
  ipdM: number;
  cameraFovDeg: number;
  metresPerPx: number;
  viewingDistanceM: number;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const handheld = matchMedia("(pointer: coarse)");

export function settingsOf(element: HTMLElement): Settings {
  const numbers = (name: string, count: number) => {
    const list = element.getAttribute(name)?.split(",").map(Number.parseFloat);
    return list?.length === count && list.every(Number.isFinite) ? list : null;
  };
  const within = (name: string, least: number, most: number) => {
    const value = numbers(name, 1)?.[0] ?? NaN;
    return value >= least && value <= most ? value : null;
  };
  const ways = (element.getAttribute("viewpoint") ?? "pointer tilt").toLowerCase().split(/[\s,]+/);
  const viewerEye = element.getAttribute("viewer-eye")?.toLowerCase().replace("center", "centre");
  const diagonalInches = within("screen-diagonal", 2, 500);
  const pxPerInch = diagonalInches ? Math.hypot(screen.width, screen.height) / diagonalInches : handheld.matches ? 155 : 110;
  return {
    // With reduced motion, the view moves only when it is moved by hand.
    uses: (name) => ways.includes(name) && (name === "pointer" || !reducedMotion.matches),
    reducedMotion: reducedMotion.matches,
    contain: element.getAttribute("fit")?.toLowerCase() === "contain",
    anchored: element.hasAttribute("anchored"),
    anaglyph: element.hasAttribute("anaglyph"),
    eye: numbers("eye", 3) as Triple | null,
    look: numbers("look", 2) as Pair | null,
    fovDeg: within("view-fov", 1, 170),
    viewerEye: viewerEye === "left" || viewerEye === "centre" ? viewerEye : "right",
    ipdM: (within("ipd", 20, 150) ?? 64) / 1000,
    cameraFovDeg: within("camera-fov", 10, 150) ?? (handheld.matches ? 70 : 60),
    metresPerPx: 0.0254 / pxPerInch,
    viewingDistanceM: within("viewing-distance", 0.1, 20) ?? (handheld.matches ? 0.35 : 0.55),
  };
}
