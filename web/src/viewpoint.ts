// Joins every way of steering into one eye that moves smoothly.

import { Euler, Quaternion, Vector2, Vector3 } from "three";

import { uses } from "./attributes.ts";
import { type ControlHost, Controls } from "./controls.ts";
import { reducedMotion } from "./device.ts";
import type { PanoramaExtras } from "./format.ts";
import { firstView, fittingView, heldOnPicture } from "./framing.ts";
import { Head } from "./head.ts";
import { clamp, degrees } from "./maths.ts";
import { type Moment, nominalRestM } from "./show.ts";
import { Tilt } from "./tilt.ts";

const fullLeanM = new Vector2(0.15, 0.08);
/** A visitor can zoom until the long side of the view spans 20 or 120 degrees. These are the half tangents. */
const [narrowest, widest] = [Math.tan(10 / degrees), Math.tan(60 / degrees)];

type View = Omit<Moment, "seeThrough">;
type Aim = Pick<Moment, "look" | "fovDeg" | "shear">;

const noAim: Aim = { look: new Quaternion(), fovDeg: 90, shear: [0, 0] };

export class Viewpoint {
  readonly head = new Head();
  readonly controls: Controls;
  readonly #host: ControlHost;
  readonly #tilt = new Tilt();
  /** These trail what they are asked to be: where the camera or the gyroscope puts the eye, and what the controls add. */
  readonly #eye = new Vector3(0, 0, nominalRestM);
  readonly #lean = new Vector2();
  /** Yaw and pitch in degrees, and the logarithm of the zoom on a like scale. */
  readonly #aim = new Vector3();
  /** How far they all have still to go, roughly in metres. */
  #lag = 0;

  constructor(host: ControlHost) {
    this.#host = host;
    this.controls = new Controls(host);
    host.element.addEventListener("click", () => uses(host.element, "tilt") && Tilt.ask());
  }

  /** Hears the gyroscope until `signal` ends it. */
  watchTilt(signal: AbortSignal): void {
    const host = this.#host;
    const tilted = (stepDeg: Vector2) => {
      if (!uses(host.element, "tilt")) return;
      if (host.turns() && !host.element.anchored) this.controls.turned.add(stepDeg);
      this.controls.postponeDrift();
      host.changed();
    };
    this.#tilt.watch(tilted, signal);
  }

  /** Also says whether the next frame would differ. */
  advance(aspect: number, stepS: number, panorama: PanoramaExtras | null): [View, boolean] {
    const { element } = this.#host;
    const nowS = performance.now() / 1000;
    const still = reducedMotion().matches;
    const share = (lagS: number) => (still ? 1 : -Math.expm1(-stepS / lagS));
    const tilts = uses(element, "tilt");
    const anchored = tilts && element.anchored;
    const relaxing = tilts && !anchored && this.#tilt.relax(stepS);
    const sinceRest = tilts && !(anchored && panorama) ? this.#tilt.sinceRest() : new Quaternion();
    // Nothing can be seen through glass from behind it.
    const exact = element.eye && (panorama || element.eye[2] > 0) ? element.eye : null;

    const tracked = this.head.eyeBefore(this.#host.box(), element);
    // Glass that is tilted leaves its viewer behind. A panorama is seen by a camera in the hand, which swings with it.
    const eye = tracked ?? new Vector3(0, 0, nominalRestM).applyQuaternion(panorama ? sinceRest.clone().invert() : sinceRest);
    eye.z = Math.max(eye.z, 0.3 * nominalRestM);
    const lean = tracked || exact ? new Vector2() : this.controls.lean(nowS).multiply(fullLeanM);
    this.#lag = this.#eye.lerp(eye, share(tracked ? 0.02 : 0.05)).distanceTo(eye) + this.#lean.lerp(lean, share(0.1)).distanceTo(lean);

    const { x, y, z } = this.#eye;
    const slant = tracked && !exact ? new Vector2(-x / z, -y / z) : new Vector2();
    const view: View = {
      ...(panorama ? this.#aimAt(panorama, aspect, slant, share(0.05), anchored ? this.#tilt.heading() : null) : noAim),
      aspect,
      eye: exact ?? [x + this.#lean.x, y + this.#lean.y, z],
      exact: exact !== null,
      contain: element.fit === "contain",
      subject: element.subject,
      pointer: this.controls.pointer?.toArray() ?? null,
      turn: anchored ? sinceRest : new Quaternion(),
      stepS: still ? 0 : stepS,
      settle: exact ? 1 : share(0.06),
    };
    return [view, this.#lag > 1e-4 || (!exact && !tracked && (relaxing || this.controls.driftAgeS(nowS) !== null))];
  }

  /** Holds the controls to what the panorama covers, and goes `share` of the way to them. `slant` is a head's, in tangents. */
  #aimAt(panorama: PanoramaExtras, aspect: number, slant: Vector2, share: number, heading: Quaternion | null): Aim {
    const { controls } = this;
    const { look, viewFov } = this.#host.element;
    const first = firstView(panorama, aspect, viewFov);
    const halfAt = (zoom: number) => fittingView(panorama, first.clone().divideScalar(zoom));
    const longSide = Math.max(first.x, first.y);
    const wanted = halfAt(clamp(controls.zoom, Math.min(longSide / widest, 1), Math.max(longSide / narrowest, 1)));
    const firstLook = heldOnPicture(panorama, first, new Vector2(...(look ?? panorama.lookDeg)));
    controls.zoom = first.x / wanted.x;
    controls.turned.copy(heldOnPicture(panorama, wanted, controls.turned.add(firstLook)).sub(firstLook));
    controls.degreesPerWidth = 2 * wanted.x * degrees;

    const aim = new Vector3(controls.turned.x, controls.turned.y, degrees * Math.log(controls.zoom));
    this.#lag += this.#aim.lerp(aim, share).distanceTo(aim) / 100;
    const half = halfAt(Math.exp(this.#aim.z / degrees));
    const lookDeg = heldOnPicture(panorama, half, firstLook.add(this.#aim));
    const slantDeg = new Vector2(Math.atan(slant.x), Math.atan(slant.y)).multiplyScalar(degrees);
    const shearDeg = heldOnPicture(panorama, half, slantDeg.add(lookDeg)).sub(lookDeg);
    const turn = new Quaternion().setFromEuler(new Euler(heading ? 0 : lookDeg.y / degrees, -lookDeg.x / degrees, 0, "YXZ"));
    return {
      look: heading ? turn.multiply(heading) : turn,
      fovDeg: 2 * Math.atan(half.x) * degrees,
      shear: [Math.tan(shearDeg.x / degrees), Math.tan(shearDeg.y / degrees)],
    };
  }
}
