// Joins every way of steering into one eye that moves smoothly.

import { Euler, Quaternion, Vector2, Vector3 } from "three";

import type { Controls } from "./controls.ts";
import type { PanoramaExtras } from "./format.ts";
import { cameraOffsetPx, type Eyes } from "./head.ts";
import { clamp, degrees } from "./maths.ts";
import type { Settings } from "./settings.ts";
import { type Moment, nominalRestM } from "./show.ts";
import type { Tilt } from "./tilt.ts";

const fullLeanM = new Vector2(0.15, 0.08);

type View = Omit<Moment, "seeThrough">;

function holdOnPicture(lookDeg: Vector2, { yawsDeg = [-Infinity, Infinity], pitchesDeg }: PanoramaExtras): Vector2 {
  return lookDeg.set(clamp(lookDeg.x, ...yawsDeg), clamp(lookDeg.y, ...pitchesDeg));
}

export class Viewpoint {
  eyes: Eyes | null = null;
  /** Where the camera or the gyroscope says that the eye is, and how far the controls move it from there. */
  private readonly head = new Vector3(0, 0, nominalRestM);
  private readonly lean = new Vector2();
  private readonly turned = new Vector2();
  private readonly controls: Controls;
  private readonly tilt: Tilt;

  constructor(controls: Controls, tilt: Tilt) {
    this.controls = controls;
    this.tilt = tilt;
  }

  /** Also says whether the next frame would differ. */
  advance(settings: Settings, box: DOMRect, stepS: number, panorama?: PanoramaExtras): [View, boolean] {
    const nowS = performance.now() / 1000;
    const tilts = settings.uses("tilt");
    const anchored = tilts && settings.anchored;
    const relaxing = tilts && !anchored && this.tilt.relax(stepS);
    const sinceRest = tilts && !(anchored && panorama) ? this.tilt.sinceRest() : new Quaternion();
    const share = (lagS: number) => (settings.reducedMotion ? 1 : -Math.expm1(-stepS / lagS));

    const head = this.trackedEye(settings, box) ?? new Vector3(0, 0, nominalRestM).applyQuaternion(sinceRest);
    head.z = Math.max(head.z, 0.3 * nominalRestM);
    const lean = this.eyes || settings.eye ? new Vector2() : this.controls.lean(nowS).multiply(fullLeanM);
    const first = new Vector2(...(settings.look ?? panorama?.lookDeg ?? [0, 0]));
    if (panorama) holdOnPicture(this.controls.turned.add(first), panorama).sub(first);
    const { turned } = this.controls;
    const easing =
      this.head.lerp(head, share(this.eyes ? 0.02 : 0.05)).distanceTo(head) +
        this.lean.lerp(lean, share(0.1)).distanceTo(lean) +
        this.turned.lerp(turned, share(0.05)).distanceTo(turned) / 100 >
      1e-4;

    const { x: yawDeg, y: pitchDeg } = first.add(this.turned);
    const heading = anchored ? this.tilt.heading() : null;
    const look = new Quaternion().setFromEuler(new Euler(heading ? 0 : pitchDeg / degrees, -yawDeg / degrees, 0, "YXZ"));
    const aspect = box.width / box.height;
    const { x, y, z } = this.head;
    // Nothing can be seen through glass from behind it.
    const exact = settings.eye && (panorama || settings.eye[2] > 0) ? settings.eye : null;
    const view: View = {
      aspect,
      eye: exact ?? [x + this.lean.x, y + this.lean.y, z],
      exact: exact !== null,
      look: heading ? look.multiply(heading) : look,
      fovDeg: settings.fovDeg ?? panorama?.fovDeg ?? 2 * Math.atan(Math.min(aspect, 1)) * degrees,
      shear: exact ? [0, 0] : [-x / z, -y / z],
      turn: anchored ? sinceRest : new Quaternion(),
      stepS: settings.reducedMotion ? 0 : stepS,
      settle: exact ? 1 : share(0.06),
    };
    return [view, easing || (!exact && (relaxing || this.controls.driftAgeS(nowS) !== null))];
  }

  /** Scaled so that the usual distance from this kind of screen is the nominal one, which keeps every angle. */
  private trackedEye(settings: Settings, box: DOMRect): Vector3 | null {
    if (!this.eyes) return null;
    const share = settings.anaglyph ? 0.5 : { left: 0, centre: 0.5, right: 1 }[settings.viewerEye];
    const eye = this.eyes.left.clone().lerp(this.eyes.right, share);
    return eye.addScaledVector(cameraOffsetPx(box), settings.metresPerPx).multiplyScalar(nominalRestM / settings.viewingDistanceM);
  }
}
