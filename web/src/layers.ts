// Photos and panoramas: meshes of layers.

import { Color, Group, LessDepth, Mesh, type MeshBasicMaterial, NoColorSpace, type Object3D, type Quaternion, Scene, ShaderMaterial, type Texture, Vector3 } from "three";

import type { LayerExtras, Pair, PanoramaExtras, PhotoExtras } from "./format.ts";
import { shownGlass } from "./framing.ts";
import { easedEye, easingFactor } from "./maths.ts";
import { Portrait } from "./portrait.ts";
import { aimAround, aimThrough, type Drawable, eyeLayers, gazeTarget, type Moment, nominalRestM, nominalWidthM } from "./show.ts";

const vertexShader = `
varying vec3 point;
void main() {
  point = position;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

// The mesh's own coordinates are right only at its corners. The direction from the camera is right everywhere.
const fragmentShader = `
uniform sampler2D picture;
uniform vec2 centre;
uniform vec2 scale;
varying vec3 point;

vec3 tap(float u, float v) { return textureLod(picture, vec2(u, v), 0.0).rgb; }

// Catmull-Rom in five taps: the sampler blends the middle texels, and the corners weigh almost nothing.
vec3 cubic(vec2 at, vec2 size) {
  vec2 f = fract(at - 0.5);
  vec2 first = (at - f - 1.0) / size;
  vec2 last = first + 3.0 / size;
  vec2 before = -0.5 * f * (1.0 - f) * (1.0 - f);
  vec2 after = -0.5 * f * f * (1.0 - f);
  vec2 inner = 1.0 - before - after;
  vec2 middle = first + (1.0 + (f + before - 2.0 * after) / inner) / size;
  vec4 arms = vec4(before.x, after.x, before.y, after.y) * inner.yyxx;
  return mat4x3(tap(first.x, middle.y), tap(last.x, middle.y), tap(middle.x, first.y), tap(middle.x, last.y)) * arms +
         tap(middle.x, middle.y) * (1.0 - dot(arms, vec4(1.0)));
}

void main() {
#ifdef SPHERE
  vec2 uv = centre + scale * vec2(atan(point.x, -point.z), atan(point.y, length(point.xz)));
#else
  vec2 uv = centre + scale * point.xy / -point.z;
#endif
  vec2 size = vec2(textureSize(picture, 0));
  vec4 filtered = texture(picture, uv, -0.5);
  float reduction = max(length(dFdx(uv * size)), length(dFdy(uv * size)));
#ifdef CUT
  if (filtered.a < 0.995) discard;
#endif
  vec3 colour = mix(cubic(uv * size, size), filtered.rgb, smoothstep(1.2, 1.7, reduction));
#ifdef SOFT
  gl_FragColor = vec4(colour, filtered.a);
#else
  gl_FragColor = vec4(colour, 1.0);
#endif
}`;

/** Alpha is left out, or only its opaque part is drawn, or it is blended. */
type Cover = "solid" | "cut" | "soft";

function layerMaterial(picture: Texture | null, { mapping, centre, scale }: LayerExtras, cover: Cover): ShaderMaterial {
  return new ShaderMaterial({
    vertexShader,
    fragmentShader,
    uniforms: { picture: { value: picture }, centre: { value: centre }, scale: { value: scale } },
    defines: { SPHERE: mapping === "sphere", CUT: cover === "cut", SOFT: cover === "soft" },
    transparent: cover === "soft",
    depthWrite: cover !== "soft",
    depthFunc: LessDepth,
  });
}

function layeredScene(root: Object3D): Scene {
  for (const mesh of root.getObjectsByProperty("isMesh", true) as Mesh[]) {
    const { map, transparent, userData } = mesh.material as MeshBasicMaterial;
    const layer = userData.oriel as LayerExtras;
    // The layers were taken apart in the photo's own levels, so they must be put together in those.
    if (map) map.colorSpace = NoColorSpace;
    mesh.renderOrder = layer.order;
    mesh.material = layerMaterial(map, layer, transparent ? "soft" : "solid");
    // No order of blending is right from every side, so what is opaque within an outline goes into the depth first.
    if (transparent) mesh.add(new Mesh(mesh.geometry, layerMaterial(map, layer, "cut")));
  }
  return new Scene().add(root);
}

export function photoShow(root: Object3D, photo: PhotoExtras, pictures: Texture[]): Drawable {
  const portrait = new Portrait(photo.portrait?.people ?? [], pictures);
  const nominalGlass = ({ aspect }: Moment): Pair => [nominalWidthM, nominalWidthM / aspect];
  return {
    scene: layeredScene(root).add(portrait),
    update(moment) {
      if (!photo.portrait) return false;
      const { size, middle } = shownGlass(photo, moment);
      const scale = new Vector3(nominalWidthM / size[0], nominalWidthM / size[0], nominalRestM / photo.restM);
      const target = gazeTarget(photo.portrait, nominalGlass(moment), moment.eye, moment.pointer);
      return portrait.follow(target, moment.settle, (point) => point.sub(middle).multiply(scale));
    },
    aim(camera, moment) {
      const [x, y, z] = moment.exact ? moment.eye : easedEye(nominalGlass(moment), moment.eye, nominalRestM, photo.widthsPerM);
      // Parallax is a share of what is shown. At rest the eye is on the axis, where the photo was taken from.
      const { size, middle } = shownGlass(photo, moment);
      const { strength = 1 } = photo;
      const sideways = (strength * (size[0] / photo.glass[0]) * nominalRestM) / z;
      const along = 1 / Math.max(1 - (strength * (1 - nominalRestM / z) * nominalWidthM) / photo.glass[0], 0.05);
      aimThrough(camera, size, new Vector3(x * sideways, y * sideways, photo.restM).sub(middle).multiplyScalar(along).toArray());
      camera.position.add(middle);
    },
  };
}

/** The cosine of the latitude past which stitchers bring the eyes together. */
const stereoFadesAt = 0.5;

/** Each column of a stereo panorama was taken from beside its centre, level and across the line of sight. */
function placeEyes(left: Object3D, right: Object3D, apartM: number, head: Quaternion | null): void {
  const across = head ? new Vector3(0, 0, -1).applyQuaternion(head).cross(new Vector3(0, 1, 0)) : new Vector3();
  right.position.copy(across).multiplyScalar(apartM / 2 / Math.max(across.length(), stereoFadesAt));
  left.position.copy(right.position).negate();
}

export function panoramaShow(roots: Object3D[], panorama: PanoramaExtras): Drawable {
  const position = new Vector3();
  const [left, right] = roots;
  const { eyesApartM } = panorama;
  // A page's own background must not show where a partial panorama ends.
  const scene = Object.assign(layeredScene(new Group().add(...roots)), { background: new Color(0) });
  const isStereo = left && right && eyesApartM;
  if (isStereo) {
    left.traverse(({ layers }) => layers.set(eyeLayers.left));
    right.traverse(({ layers }) => layers.set(eyeLayers.right));
  }
  return {
    scene,
    placeEyes: isStereo ? (head) => placeEyes(left, right, eyesApartM, head) : undefined,
    aim(camera, moment) {
      position.set(...moment.eye);
      if (!moment.exact) {
        // True to scale where the picture supports that, and then easing to a stop at its reach.
        position.z -= nominalRestM;
        position.multiplyScalar(Math.min(1, (0.8 * panorama.reachM) / 0.15));
        position.multiplyScalar(easingFactor(position.length() / (0.8 * panorama.reachM)));
        position.applyQuaternion(moment.look);
      }
      aimAround(camera, position, moment);
    },
  };
}
