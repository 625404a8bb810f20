import { type Material, type PerspectiveCamera, type Quaternion, type Scene, ShaderMaterial, Texture, Vector3 } from "three";

import type { Pair, SceneExtras, TargetExtras, Triple } from "./format.ts";
import { degrees, windowTangents } from "./maths.ts";

/** Eyes are given as if the element were this wide and its viewer at rest this far away. */
export const nominalWidthM = 0.5;
export const nominalRestM = 0.55;

/** What only one eye sees is on the layer that three.js gives that eye in a headset. */
export const eyeLayers = { left: 1, right: 2 };

/** All that one frame depends on. */
export interface Moment {
  /** The element's width over its height. */
  aspect: number;
  /** From the element's centre: right, up and towards the viewer. */
  eye: Triple;
  /** If not, movement past what the scene supports eases to a stop. */
  exact: boolean;
  /** Photos: whether all of it is shown, and if not, the place in it that the page wants kept. */
  contain: boolean;
  subject: Pair | null;
  /** Right and up, with the picture's edges at -1 and 1. */
  pointer: Pair | null;
  /** Panoramas: where the view points, and its horizontal angle in degrees. */
  look: Quaternion;
  fovDeg: number;
  /** Panoramas: the tangents at the view's centre. A head looks through the glass at a slant. */
  shear: Pair;
  /** Models: turns the scene about the centre of the glass. */
  turn: Quaternion;
  seeThrough: boolean;
  /** How far animation moves on. */
  stepS: number;
  /** How much of the way the gaze goes to its target. */
  settle: number;
}

/** How one kind of scene is drawn. */
export interface Drawable {
  scene: Scene;
  /** Returns whether the scene still moves by itself. */
  update?(moment: Moment): boolean;
  aim(camera: PerspectiveCamera, moment: Moment): void;
  /** Set if each eye has a picture of its own. Stands them at the eyes of a head that is turned so, or else both at the centre. */
  placeEyes?(head: Quaternion | null): void;
}

/** A loaded photo, panorama or model. */
export interface Show extends Drawable {
  extras: SceneExtras;
  pictures: Texture<ImageBitmap>[];
}

/** What eyes behind `glass` look at. The pointer is held a little off the glass, or eyes just behind it would squint. */
export function gazeTarget({ point, followsPointer }: TargetExtras, [width, height]: Pair, eye: Triple, pointer: Pair | null): Vector3 {
  if (followsPointer && pointer) return new Vector3(pointer[0] * width, pointer[1] * height, height).multiplyScalar(0.5);
  return new Vector3(...(point ?? eye));
}

export function texturesOf(material: Material): Texture[] {
  const uniforms = material instanceof ShaderMaterial ? Object.values(material.uniforms) : [];
  const values: unknown[] = [Object.values(material), uniforms.map(({ value }) => value as unknown)].flat();
  return values.filter((value): value is Texture => value instanceof Texture);
}

function setFrustum(camera: PerspectiveCamera, glass: Pair, eye: Triple, near: number, far: number): void {
  const [left, right, top, bottom] = windowTangents(glass, eye);
  camera.projectionMatrix.makePerspective(left * near, right * near, top * near, bottom * near, near, far);
  camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
}

/** The off-axis frustum from `eye` through glass that is centred on the origin. */
export function aimThrough(camera: PerspectiveCamera, glass: Pair, eye: Triple): void {
  camera.position.set(...eye);
  camera.quaternion.identity();
  setFrustum(camera, glass, eye, 0.05 * eye[2], 2000 * eye[2]);
}

export function aimAround(camera: PerspectiveCamera, position: Vector3, { look, fovDeg, aspect, shear }: Moment): void {
  camera.position.copy(position);
  camera.quaternion.copy(look);
  const width = 2 * Math.tan(fovDeg / degrees / 2);
  setFrustum(camera, [width, width / aspect], [-shear[0], -shear[1], 1], 0.05, 5000);
}
