// Where the viewer's eye is, from what the front camera sees.

import { Vector3 } from "three";

import type { Properties } from "./attributes.ts";
import { isHandheld, metresPerPx, screenAngle } from "./device.ts";
import { degrees } from "./maths.ts";
import { nominalRestM } from "./show.ts";
import type { Landmark, Sighting } from "./tracker.ts";

/** In metres from the camera: +x is the viewer's right, +y up and +z towards them. */
function eyeOf({ left, right, width, height }: Sighting, { cameraFov, ipd, anaglyph, viewerEye }: Properties): Vector3 {
  const focalPx = Math.max(width, height) / 2 / Math.tan(cameraFov / degrees / 2);
  const middleZ = (left.z + right.z) / 2;
  // At a distance of 1. The camera faces the viewer, so the picture's right is their left.
  const point = ({ x, y, z }: Landmark) =>
    new Vector3((0.5 - x) * width, (0.5 - y) * height, focalPx).multiplyScalar((1 + ((z - middleZ) * width) / focalPx) / focalPx);
  const distanceM = ipd / 1000 / point(left).distanceTo(point(right));
  const share = anaglyph ? 0.5 : { left: 0, centre: 0.5, right: 1 }[viewerEye];
  return point(left).lerp(point(right), share).multiplyScalar(distanceM);
}

/** As in the 1 Euro filter: the farther a sample is from the last, the more it is believed. */
function steadied(last: Vector3, sample: Vector3, stepS: number): Vector3 {
  const cutoffHz = 1 + 30 * (last.distanceTo(sample) / Math.max(stepS, 0.03));
  return last.lerp(sample, 1 / (1 + 1 / (2 * Math.PI * cutoffHz * stepS)));
}

/** From the picture's centre to the camera, in CSS pixels right and up. It is above the screen held upright. */
function cameraOffsetPx(box: DOMRect): Vector3 {
  const handheld = isHandheld();
  const angle = handheld ? screenAngle() : 0;
  const [width, height] = handheld ? [innerWidth, innerHeight] : [screen.width, screen.height];
  const [left, top] = handheld ? [0, 0] : [screenX, screenY + outerHeight - innerHeight];
  // On a second monitor the window's place is counted from the first.
  const x = ((left + box.left + box.width / 2) % width) - width / 2;
  const y = height / 2 - (top + box.top + box.height / 2);
  return new Vector3((-Math.sin(angle) * width) / 2 - x, (Math.cos(angle) * height) / 2 - y, 0);
}

export class Head {
  #eye: Vector3 | null = null;
  #seenS = 0;

  see(sighting: Sighting | null, properties: Properties): void {
    const nowS = performance.now() / 1000;
    const seen = sighting && eyeOf(sighting, properties);
    this.#eye = this.#eye && seen ? steadied(this.#eye, seen, nowS - this.#seenS) : seen;
    this.#seenS = nowS;
  }

  /** Null with no face. Scaled so that the usual distance from this kind of screen is the nominal one, which keeps every angle. */
  eyeBefore(box: DOMRect, { screenDiagonal, viewingDistance }: Properties): Vector3 | null {
    if (!this.#eye) return null;
    return cameraOffsetPx(box).multiplyScalar(metresPerPx(screenDiagonal)).add(this.#eye).multiplyScalar(nominalRestM / viewingDistance);
  }
}
