// Twins of functions in the C++. tests/vectors.json holds the answers that both must give.

import { Euler, Matrix4 } from "three";

import type { Pair, Reach, Triple } from "./format.ts";

export const degrees = 180 / Math.PI;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The sides of the frustum from `eye` through the glass, as tangents: left, right, top and bottom. */
export function windowTangents([width, height]: Pair, [x, y, z]: Triple): [number, number, number, number] {
  return [(-width / 2 - x) / z, (width / 2 - x) / z, (height / 2 - y) / z, (-height / 2 - y) / z];
}

/** Leaves `spent` alone up to 1, and then bends it, with no kink, to 1.25. */
export function easingFactor(spent: number): number {
  const overrun = 0.25;
  return spent <= 1 ? 1 : (1 + overrun * Math.tanh((spent - 1) / overrun)) / spent;
}

/** The eye itself while a photo's parallax is within its budget. Past that, one that slows to a stop. */
export function easedEye(glass: Pair, [x, y, z]: Triple, restM: number, widthsPerM: number): Triple {
  const [sidewaysBudget, leaningBudget] = [0.06, 0.02];
  const sideways = (restM / z) * easingFactor((Math.hypot(x, y) * restM * widthsPerM) / (z * sidewaysBudget));
  const back = 1 - restM / z;
  const eased = back * easingFactor((Math.abs(back) * Math.hypot(...glass) * widthsPerM) / (2 * leaningBudget));
  return [(x * sideways) / (1 - eased), (y * sideways) / (1 - eased), restM / (1 - eased)];
}

export function heldWithin([x, y]: Pair, [side, up, down]: Reach): Pair {
  return [clamp(x, -side, side), clamp(y, -down, up)];
}

/** Degrees towards +x and upwards, for a target in the head's frame. */
export function anglesTo([x, y, z]: Triple): Pair {
  return [Math.atan2(x, z) * degrees, Math.atan2(y, Math.hypot(x, z)) * degrees];
}

/** Turns +z to those angles, with no roll. */
export function turnBy([yaw, pitch]: Pair): Matrix4 {
  return new Matrix4().makeRotationFromEuler(new Euler(-pitch / degrees, yaw / degrees, 0, "YXZ"));
}

/** How far a painted pupil moves towards +x and upwards, in texture units. */
export function pupilShift([x, y, z]: Triple, headRadius: number, reach: Reach): Pair {
  const share = headRadius / (z + headRadius);
  return heldWithin([x * share, y * share], reach);
}
