// The gyroscope.

import { Euler, Quaternion, Vector3 } from "three";

import { degrees } from "./maths.ts";

type Gated = { requestPermission?: () => Promise<string> };

export class Tilt {
  /** From the screen's axes to the room's, in which y is up. Null until the device has reported. */
  attitude: Quaternion | null = null;
  private readonly rest = new Quaternion();

  constructor(changed: () => void, signal: AbortSignal) {
    const onTurn = ({ alpha, beta, gamma }: DeviceOrientationEvent) => {
      if (beta === null || gamma === null) return;
      const attitude = new Quaternion()
        .setFromEuler(new Euler(beta / degrees, gamma / degrees, (alpha ?? 0) / degrees, "ZXY"))
        .premultiply(new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), -Math.PI / 2))
        .multiply(new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), -screen.orientation.angle / degrees));
      // A device on a table still reports its noise.
      if (this.attitude && this.attitude.angleTo(attitude) < 0.001) return;
      if (!this.attitude) this.rest.copy(attitude);
      this.attitude = attitude;
      changed();
    };
    window.addEventListener("deviceorientation", onTurn, { signal });
    screen.orientation.addEventListener("change", () => (this.attitude = null), { signal });
  }

  /** iOS asks the user, and only during a tap. If they refuse, touch still works. */
  static ask(): void {
    if ("DeviceOrientationEvent" in window) (DeviceOrientationEvent as Gated).requestPermission?.().catch(() => undefined);
  }

  /** Turns what stood before the screen at rest to where it is now, in the screen's axes. */
  sinceRest(): Quaternion {
    return this.attitude ? this.attitude.clone().invert().multiply(this.rest) : new Quaternion();
  }

  /** Lets a new way of holding the device become its rest. Returns whether that is still going on. */
  relax(stepS: number): boolean {
    if (!this.attitude) return false;
    return this.rest.slerp(this.attitude, -Math.expm1(-stepS / 4)).angleTo(this.attitude) > 0.003;
  }

  /** Where the back of the device points, with its heading at rest taken as straight ahead. */
  heading(): Quaternion | null {
    const yaw = new Euler().setFromQuaternion(this.rest, "YXZ").y;
    return this.attitude && new Quaternion().setFromEuler(new Euler(0, -yaw, 0)).multiply(this.attitude);
  }
}
