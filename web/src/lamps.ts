// The lights of a model's own file, as scene/lamps.cpp places them in the window.

import { Color, DirectionalLight, Group, type Object3D, PointLight, ShaderChunk, SpotLight, Vector3 } from "three";

import type { LampExtras } from "./format.ts";
import { item } from "./gaze.ts";

type Light = DirectionalLight | PointLight | SpotLight;

/** The intensity in three.js of a light whose colour is 1 in the window. */
export const unitLight = 0.85 * Math.PI;

/** Over the half metre that a scene takes up. */
export function castShadows(light: Light): void {
  light.castShadow = true;
  Object.assign(light.shadow, { radius: 3, normalBias: 0.003 }).mapSize.set(1024, 1024);
  const frustum = light instanceof DirectionalLight ? { left: -0.5, right: 0.5, top: 0.5, bottom: -0.5, near: 0.1, far: 2 } : { near: 0.01, far: 20 };
  Object.assign(light.shadow.camera, frustum);
}

/** three.js lets no lamp grow brighter within 10 cm, which is a fifth of the whole scene. */
export function letLampsNear(shader: { fragmentShader: string }): void {
  const chunk = ShaderChunk.lights_pars_begin.replace("decayExponent ), 0.01 )", "decayExponent ), 1e-8 )");
  shader.fragmentShader = shader.fragmentShader.replace("#include <lights_pars_begin>", chunk);
}

function lightOf({ distant, colour, cone: [outer, inner], castsShadow }: LampExtras): Light {
  const light = distant ? new DirectionalLight() : outer < -1 ? new PointLight() : new SpotLight();
  Object.assign(light, { color: new Color(...colour), intensity: unitLight });
  if (light instanceof SpotLight) Object.assign(light, { angle: Math.acos(outer), penumbra: 1 - Math.acos(Math.min(inner, 1)) / Math.acos(outer) });
  if (castsShadow) castShadows(light);
  return light;
}

/** It belongs directly in the scene. */
export class Lamps extends Group {
  readonly #lamps;

  constructor(lamps: LampExtras[], nodes: Object3D[]) {
    super();
    this.#lamps = lamps.map((lamp) => ({ lamp, node: item(nodes, lamp.node), light: lightOf(lamp) }));
    for (const { light } of this.#lamps) this.add(light, ...(light instanceof PointLight ? [] : [light.target]));
  }

  /** Puts each where its node now is. They light the model alike at any size. */
  follow(root: Object3D): void {
    root.updateWorldMatrix(true, true);
    const scale = root.matrixWorld.getMaxScaleOnAxis();
    for (const { lamp, node, light } of this.#lamps) {
      const axis = new Vector3(...lamp.axis).transformDirection(node.matrixWorld);
      if (light instanceof DirectionalLight) {
        light.position.copy(axis).negate();
        continue;
      }
      light.position.set(...lamp.position).applyMatrix4(node.matrixWorld);
      light.intensity = unitLight * scale ** 2;
      light.distance = lamp.inverseRange > 0 ? scale / lamp.inverseRange : 0;
      if (light instanceof SpotLight) light.target.position.copy(light.position).add(axis);
    }
  }
}
