// Which part of a photo or a panorama an element shows.

import { MathUtils, Vector2, Vector3 } from "three";

import type { Pair, PanoramaExtras, PhotoExtras } from "./format.ts";
import { clamp, degrees } from "./maths.ts";
import type { Moment } from "./show.ts";

/** Where a photo lies in an element of that shape that it covers: CSS's `object-position`, in shares. */
export function coverPosition({ coverPositions = [] }: Partial<PhotoExtras>, aspect: number, chosen: Pair | null): Vector2 {
  const narrower = coverPositions.findLast((each) => each.aspect <= aspect) ?? coverPositions[0];
  const wider = coverPositions.find((each) => each.aspect > aspect) ?? narrower;
  if (chosen || !narrower || !wider) return new Vector2(...(chosen ?? [0.5, 0.5]));
  const share = MathUtils.inverseLerp(narrower.aspect, wider.aspect, aspect);
  return new Vector2(...narrower.position).lerp(new Vector2(...wider.position), share);
}

/** The part of a photo's glass that an element shows: its size, and how far its middle is from the axis. */
export function shownGlass(photo: PhotoExtras, { aspect, contain, subject }: Moment): { size: Pair; middle: Vector3 } {
  if (contain) return { size: photo.glass, middle: new Vector3() };
  const width = Math.min(photo.glass[0], photo.glass[1] * aspect) / (photo.coverZoom ?? 1);
  const { x, y } = coverPosition(photo, aspect, subject);
  const middle = new Vector3((x - 0.5) * (photo.glass[0] - width), (0.5 - y) * (photo.glass[1] - width / aspect), 0);
  return { size: [width, width / aspect], middle };
}

/** A view stays this far inside a panorama's edges, which are ragged. The exporter's first view keeps a little more. */
const rimDeg = 1;

/** The least and the most pitch at which a view with those half tangents sees only picture. Not in order if there is none. */
function pitchRange({ yawsDeg, pitchesDeg: [south, north] }: PanoramaExtras, { x, y }: Vector2): Pair {
  const [halfHeightDeg, toEdge] = [Math.atan(y) * degrees, Math.hypot(1, y)];
  const upTo = (edgeDeg: number) => {
    if (edgeDeg > 90 - rimDeg) return 90;
    // Above the horizon the middle of the view's top is highest, and below it the corners are.
    const sine = Math.sin((edgeDeg - rimDeg) / degrees) * (edgeDeg > rimDeg ? 1 : Math.hypot(toEdge, x) / toEdge);
    return Math.asin(Math.max(sine, -1)) * degrees - halfHeightDeg;
  };
  // The steeper a view is, the more longitudes its corners span.
  const cosine = yawsDeg ? x / toEdge / Math.tan(((yawsDeg[1] - yawsDeg[0]) / 2 - rimDeg) / degrees) : -1;
  const steepestDeg = Math.acos(clamp(cosine, -1, 1)) * degrees - halfHeightDeg;
  return [-Math.min(upTo(-south), steepestDeg), Math.min(upTo(north), steepestDeg)];
}

/** Half tangents of the same shape, no larger than `half`, of a view that fits on the panorama. */
export function fittingView(panorama: PanoramaExtras, half: Vector2): Vector2 {
  const fits = (share: number) => {
    const [least, most] = pitchRange(panorama, half.clone().multiplyScalar(share));
    return least <= most;
  };
  if (fits(1)) return half;
  let share = 0.01;
  for (let step = 0.5; step > 1e-4; step /= 2) if (fits(share + step)) share += step;
  return half.clone().multiplyScalar(share);
}

/** The yaw and pitch nearest to `lookDeg` at which that view sees only picture. */
export function heldOnPicture(panorama: PanoramaExtras, half: Vector2, lookDeg: Vector2): Vector2 {
  const pitchDeg = clamp(lookDeg.y, ...pitchRange(panorama, half));
  const pitch = Math.abs(pitchDeg) / degrees;
  const spanDeg = Math.atan2(half.x, Math.cos(pitch) - half.y * Math.sin(pitch)) * degrees + rimDeg;
  const [west, east] = panorama.yawsDeg ?? [-Infinity, Infinity];
  return new Vector2(clamp(lookDeg.x, west + spanDeg, east - spanDeg), pitchDeg);
}

/** The half tangents of a panorama's view before the visitor zooms. */
export function firstView(panorama: PanoramaExtras, aspect: number, fovDeg: number | null): Vector2 {
  const across = (angleDeg: number): Pair => [Math.tan(angleDeg / degrees / 2), Infinity];
  const [x, y] = fovDeg ? across(fovDeg) : (panorama.firstView ?? (panorama.fovDeg ? across(panorama.fovDeg) : [1, 1]));
  return fittingView(panorama, new Vector2(1, 1 / aspect).multiplyScalar(Math.min(x, y * aspect)));
}
