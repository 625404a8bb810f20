// The eyes of a model follow a target, as scene/gaze does in the C++.

import { type Material, MathUtils, Matrix3, Matrix4, Mesh, type Object3D, type Texture, Vector2, Vector3 } from "three";

import type { Expression, GazeExtras, Pair } from "./format.ts";
import { anglesTo, clamp, heldWithin, pupilShift, turnBy } from "./maths.ts";
import { type Moment, texturesOf } from "./show.ts";

/** Takes a target in the world. Returns whether the eyes still move. */
export type Gaze = (target: Vector3, moment: Pick<Moment, "settle" | "stepS">) => boolean;

/** From 0 to 1 and back, every four seconds. Lids close about twice as fast as they open. */
function blinkAt(timeS: number): number {
  return MathUtils.smoothstep(timeS % 4, 3.5, 3.58) - MathUtils.smoothstep(timeS % 4, 3.61, 3.78);
}

export function item<T>(list: T[], index: number): T {
  const found = list[index];
  if (found === undefined) throw new Error("the file names a part that it lacks");
  return found;
}

export function makeGaze(rig: GazeExtras, root: Object3D, nodes: Object3D[], materials: Material[]): Gaze {
  const head = rig.head < 0 ? root : item(nodes, rig.head);
  const headFromModel = new Matrix4().fromArray(rig.headFromModel);
  const restAxes = new Matrix4().setFromMatrix3(new Matrix3().fromArray(rig.axes));
  const restOffsets = new Map<Texture, Vector2>();
  const focus = new Vector3(0, 0, 1);
  let attention = 0;
  /** It runs only while frames are drawn anyway, so blinking never keeps a page awake. */
  let timeS = 0;

  /** From the world into the head's frame, in the model's own units. */
  function headFrame(): { fromRest: Matrix4; axes: Matrix4; seen: (point: Vector3, from: Vector3) => Vector3 } {
    root.updateWorldMatrix(true, true);
    const fromRest = head.matrixWorld.clone().multiply(headFromModel);
    const axes = new Matrix4().extractRotation(fromRest.clone().multiply(restAxes));
    const inverse = axes.clone().invert();
    const unit = root.matrixWorld.getMaxScaleOnAxis();
    return { fromRest, axes, seen: (point, from) => point.clone().sub(from).applyMatrix4(inverse).divideScalar(unit) };
  }

  /** Leaves the node's position and quaternion to its animation, and writes only its matrix. */
  function turn(node: Object3D, pivot: Vector3, axes: Matrix4, [yaw, pitch]: Pair): void {
    const intoParent = (node.parent ?? root).matrixWorld.clone().setPosition(0, 0, 0).invert().multiply(axes);
    const rotation = intoParent.clone().multiply(turnBy([attention * yaw, attention * pitch]));
    const centre = pivot.clone().applyMatrix4(node.matrix);
    node.matrix.premultiply(new Matrix4().makeTranslation(centre.clone().negate()));
    node.matrix.premultiply(rotation.multiply(intoParent.invert()).setPosition(centre));
  }

  function slide(material: number, [u, v]: Pair): void {
    for (const map of texturesOf(item(materials, material))) {
      if (!restOffsets.has(map)) restOffsets.set(map, map.offset.clone());
      map.offset.add(new Vector2(u, v));
    }
  }

  function express(expression: Expression, weight: number): void {
    for (const bind of expression.morphs) {
      const mesh = item(nodes, bind.node);
      if (mesh instanceof Mesh && mesh.morphTargetInfluences) mesh.morphTargetInfluences[bind.morph] = weight * bind.weight;
    }
    for (const { material, shift } of expression.textures) slide(material, [weight * shift[0], weight * shift[1]]);
  }

  const turned = rig.rotating.map((eye) => item(nodes, eye.node)).concat(rig.head < 0 ? [] : [head]);
  for (const node of turned) node.matrixAutoUpdate = false;

  return (target, { settle, stepS }) => {
    for (const node of turned) node.updateMatrix();
    for (const [map, offset] of restOffsets) map.offset.copy(offset);
    let frame = headFrame();
    const placed = (point: number[]) => new Vector3().fromArray(point).applyMatrix4(frame.fromRest);

    const sighted = frame.seen(target, placed(rig.origin));
    const wanted = sighted.z > rig.leastDepth && sighted.length() <= (rig.greatestDistance ?? Infinity) ? 1 : 0;
    if (wanted) focus.lerp(target, attention < 0.01 ? 1 : settle);
    attention += settle * (wanted - attention);

    if (rig.headShare > 0 && rig.head >= 0) {
      const [yaw, pitch] = anglesTo(frame.seen(focus, placed(rig.origin)).toArray());
      turn(head, new Vector3(), frame.axes, heldWithin([rig.headShare * yaw, rig.headShare * pitch], [70, 35, 35]));
      frame = headFrame();
    }
    const shared = frame.seen(focus, placed(rig.origin));
    for (const eye of rig.rotating) {
      const [node, pivot] = [item(nodes, eye.node), new Vector3(...eye.pivot)];
      const own = rig.converge ? frame.seen(focus, node.localToWorld(pivot.clone())) : shared;
      turn(node, pivot, frame.axes, heldWithin(anglesTo(own.toArray()), rig.reachDeg));
    }
    for (const eye of rig.painted) {
      const { x, y, z } = rig.converge ? frame.seen(focus, placed(eye.centre)) : shared;
      const shift = new Vector2(...pupilShift([x, y, Math.max(z, 0)], rig.headRadius, rig.pupilReach));
      const [across, up] = new Vector2(...rig.pupilRest).lerp(shift, attention).toArray();
      // Raising the offset slides the picture towards smaller coordinates.
      slide(eye.material, [-across * eye.alongX[0] - up * eye.alongY[0], -across * eye.alongX[1] - up * eye.alongY[1]]);
    }
    const [yaw, pitch] = anglesTo(shared.toArray());
    const [side, up, down] = rig.reachDeg;
    [yaw / side, -yaw / side, pitch / up, -pitch / down].forEach((share, index) => {
      const expression = rig.expressions[index];
      if (expression) express(expression, attention * clamp(share, 0, 1));
    });
    timeS += stepS;
    const blink = stepS > 0 ? blinkAt(timeS) : 0;
    // Lids follow rotating eyes down, or white would show above the iris as in a stare.
    const droop = rig.rotating.length > 0 ? attention * clamp(-pitch / 70, 0, 0.35) : 0;
    express(rig.blink, MathUtils.lerp(droop, 1, blink));
    return blink > 0 || Math.abs(wanted - attention) > 1e-3 || (wanted === 1 && focus.distanceTo(target) > 1e-3 * target.length());
  };
}
