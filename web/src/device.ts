// What the browser says of the device. Nothing is asked on import, which may happen on a server.

import { degrees } from "./maths.ts";

let motionQuery: MediaQueryList | undefined;

export function reducedMotion(): MediaQueryList {
  return (motionQuery ??= matchMedia("(prefers-reduced-motion: reduce)"));
}

export function isHandheld(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

/** How far the picture is turned from the gyroscope's axes, in radians. An iPad's `screen.orientation` has another zero. */
export function screenAngle(): number {
  return (window.orientation ?? screen.orientation.angle) / degrees;
}

export function metresPerPx(diagonalInches: number | null): number {
  const usualPxPerInch = isHandheld() ? 155 : 110;
  return 0.0254 / (diagonalInches ? Math.hypot(screen.width, screen.height) / diagonalInches : usualPxPerInch);
}
