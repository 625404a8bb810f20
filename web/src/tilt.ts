// The gyroscope.

import { Euler, Quaternion, Vector2, Vector3 } from "three";

import { screenAngle } from "./device.ts";
import { degrees } from "./maths.ts";

type Gated = { requestPermission?: () => Promise<string> };

/** How far the back of the device has turned to the right and upwards, in degrees. */
function stepDeg(from: Quaternion, to: Quaternion): Vector2 {
  const { y, w } = to.clone().multiply(from.clone().invert());
  const pitch = (attitude: Quaternion) => {
    const up = new Vector3(0, 1, 0).applyQuaternion(attitude.clone().invert());
    return Math.atan2(-up.z, up.y);
  };
  const shortest = (angle: number) => Math.atan2(Math.sin(angle), Math.cos(angle));
  return new Vector2(shortest(-2 * Math.atan2(y, w)), shortest(pitch(to) - pitch(from))).multiplyScalar(degrees);
}

export class Tilt {
  /** From the screen's axes to the room's, in which y is up. Null until the device has reported. */
  #attitude: Quaternion | null = null;
  readonly #rest = new Quaternion();

  /** Reports each turn until `signal` ends it. */
  watch(turned: (stepDeg: Vector2) => void, signal: AbortSignal): void {
    let lastAngle: number | null = null;
    const onTurn = ({ alpha, beta, gamma }: DeviceOrientationEvent) => {
      if (beta === null || gamma === null) return;
      const angle = screenAngle();
      const attitude = new Quaternion()
        .setFromEuler(new Euler(beta / degrees, gamma / degrees, (alpha ?? 0) / degrees, "ZXY"))
        .premultiply(new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), -Math.PI / 2))
        .multiply(new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), -angle));
      // The first report, and the first after the picture has turned on the screen, is the rest.
      const last = angle === lastAngle ? this.#attitude : null;
      // A device on a table still reports its noise.
      if (last && last.angleTo(attitude) < 0.001) return;
      if (!last) this.#rest.copy(attitude);
      [this.#attitude, lastAngle] = [attitude, angle];
      turned(stepDeg(last ?? attitude, attitude));
    };
    window.addEventListener("deviceorientation", onTurn, { signal });
  }

  /** iOS asks the user once, and only during a tap. If they refuse, touch still works. */
  static ask(): void {
    if ("DeviceOrientationEvent" in window) (DeviceOrientationEvent as Gated).requestPermission?.().catch(() => undefined);
  }

  /** Turns what stood before the screen at rest to where it is now, in the screen's axes. */
  sinceRest(): Quaternion {
    return this.#attitude ? this.#attitude.clone().invert().multiply(this.#rest) : new Quaternion();
  }

  /** Lets a new way of holding the device become its rest. Returns whether that is still going on. */
  relax(stepS: number): boolean {
    if (!this.#attitude) return false;
    return this.#rest.slerp(this.#attitude, -Math.expm1(-stepS / 4)).angleTo(this.#attitude) > 0.003;
  }

  /** Where the back of the device points, with its heading at rest taken as straight ahead. */
  heading(): Quaternion | null {
    const yaw = new Euler().setFromQuaternion(this.#rest, "YXZ").y;
    return this.#attitude && new Quaternion().setFromEuler(new Euler(0, -yaw, 0)).multiply(this.#attitude);
  }
}
