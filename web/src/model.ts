import {
  AdditiveBlending,
  AnimationMixer,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  type Material,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Scene,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

import type { MaterialExtras, ModelExtras, Pair, Setting, Triple } from "./format.ts";
import { makeGaze } from "./gaze.ts";
import { castShadows, Lamps, letLampsNear, unitLight } from "./lamps.ts";
import { Room } from "./room.ts";
import { aimThrough, type Drawable, gazeTarget, type Moment, nominalWidthM } from "./show.ts";

function keyLight({ towardsLight, light: colour }: ModelExtras): DirectionalLight {
  const light = new DirectionalLight(new Color(...colour), unitLight);
  light.position.set(...towardsLight).normalize();
  castShadows(light);
  return light;
}

/** Metal would be black with nothing to mirror. This lets it mirror the soft light, with no environment map to filter. */
function mirrorSoftLight(shader: { fragmentShader: string }): void {
  shader.fragmentShader = shader.fragmentShader.replace(
    "#include <lights_fragment_maps>",
    "$&\nradiance += getHemisphereLightIrradiance(hemisphereLights[0], reflect(-geometryViewDir, geometryNormal)) / PI;",
  );
}

function adaptLight(shader: { fragmentShader: string }): void {
  mirrorSoftLight(shader);
  letLampsNear(shader);
}

export async function modelShow(gltf: GLTF, model: ModelExtras): Promise<Drawable> {
  const [narrowest] = model.settings;
  if (!narrowest) throw new Error("the file does not say where its model stands");
  gltf.scene.traverse((object) => {
    if (!(object instanceof Mesh)) return;
    const material = object.material as Material;
    const { additive, castsShadow = true } = (material.userData.oriel ?? {}) as MaterialExtras;
    if (additive) material.blending = AdditiveBlending;
    if (material instanceof MeshStandardMaterial) material.onBeforeCompile = adaptLight;
    object.castShadow = castsShadow && !material.transparent;
    object.receiveShadow = true;
    object.frustumCulled = false; // A skin takes a mesh out of its bounds.
  });
  const background = new Color().setRGB(...model.background, SRGBColorSpace);
  const placed = Object.assign(new Group().add(gltf.scene), { matrixAutoUpdate: false });
  const room = new Room(background);
  const softLight = new HemisphereLight(new Color(...model.sky), new Color(...model.ground), Math.PI);
  const world = new Group().add(placed, room, softLight);
  const scene = new Scene().add(world);

  const [clip] = gltf.animations;
  const mixer = new AnimationMixer(gltf.scene);
  if (clip) mixer.clipAction(clip).play();
  const parts = async <T>(kind: string) => (await gltf.parser.getDependencies(kind)) as T[];
  const nodes = await parts<Object3D>("node");
  const gaze = model.gaze && makeGaze(model.gaze, gltf.scene, nodes, await parts<Material>("material"));
  const lamps = model.lamps && new Lamps(model.lamps, nodes);
  if (lamps) scene.add(lamps);
  else world.add(keyLight(model));

  /** The model was fitted to several shapes of glass. This takes the widest that fits, and widens it. */
  function staging({ aspect, eye }: Moment, fallback: Setting): { setting: Setting; glass: Pair; eye: Triple } {
    const setting = model.settings.findLast(({ glass }) => glass[0] / glass[1] <= aspect) ?? fallback;
    const width = Math.max(setting.glass[0], setting.glass[1] * aspect);
    // The viewer stands back by the longer side, so that a tall element is not seen from too close.
    const scale = (width * Math.max(1, 1 / aspect)) / nominalWidthM;
    return { setting, glass: [width, width / aspect], eye: new Vector3(...eye).multiplyScalar(scale).toArray() };
  }

  return {
    scene,
    update(moment) {
      const { setting, glass, eye } = staging(moment, narrowest);
      placed.matrix.fromArray(setting.matrix);
      placed.matrixWorldNeedsUpdate = true;
      world.quaternion.copy(moment.turn);
      room.visible = setting.room !== undefined && !moment.seeThrough;
      if (setting.room) room.resize(glass, setting.room);
      scene.background = moment.seeThrough ? null : background;
      mixer.update(moment.stepS);
      const looking = gaze?.(gazeTarget(model.gaze ?? {}, glass, eye, moment.pointer), moment) ?? false;
      lamps?.follow(gltf.scene);
      return looking || (clip !== undefined && moment.stepS > 0);
    },
    aim(camera, moment) {
      const { glass, eye } = staging(moment, narrowest);
      aimThrough(camera, glass, eye);
    },
  };
}
