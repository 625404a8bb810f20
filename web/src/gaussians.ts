// Gaussians in a photo's or a model's show. Another script draws them, and its picture is laid over the frame.

import { Color, Mesh, NormalBlending, PlaneGeometry, ShaderMaterial, SRGBColorSpace, Texture, Vector2, Vector4 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

import type { GaussianExtras } from "./format.ts";
import type { Drawable } from "./show.ts";

const vertexShader = `
varying vec2 place;
void main() {
  place = uv;
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

const fragmentShader = `
uniform sampler2D picture;
varying vec2 place;
void main() {
  gl_FragColor = texture(picture, place);
}`;

/** Adds the file's Gaussians to its scene, which the drawable has placed. */
export async function withGaussians(drawable: Drawable, gltf: GLTF, extras: GaussianExtras): Promise<Drawable> {
  const { openCloud } = await import("./oriel-gaussians.js");
  const cloud = await openCloud((await gltf.parser.getDependency("bufferView", extras.bufferView)) as ArrayBuffer);

  const picture = Object.assign(new Texture<HTMLCanvasElement | null>(), { premultiplyAlpha: true, generateMipmaps: false });
  picture.minFilter = picture.magFilter;
  const blending = { transparent: true, blending: NormalBlending, premultipliedAlpha: true, depthTest: false };
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms: { picture: { value: picture } }, ...blending });
  const sheet = Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false, matrixAutoUpdate: false });
  sheet.matrix.fromArray(extras.matrix);
  sheet.matrixWorldNeedsUpdate = true;
  sheet.geometry.addEventListener("dispose", () => cloud.free());

  const size = new Vector2();
  let isWaiting = false;
  sheet.onBeforeRender = (renderer, _, camera) => {
    const { width, height } = renderer.getCurrentViewport(new Vector4());
    const [worldFromScene, worldFromView, projection] = [sheet.matrixWorld.elements, camera.matrixWorld.elements, camera.projectionMatrix.elements];
    const canvas = cloud.draw({ worldFromScene, worldFromView, projection, width, height });
    isWaiting = canvas === null;
    if (!canvas) return;
    // A texture keeps the size that it was first given.
    if (size.width !== width || size.height !== height) picture.dispose();
    size.set(width, height);
    Object.assign(picture, { image: canvas, needsUpdate: true });
  };
  gltf.scene.add(sheet);
  drawable.scene.background = new Color().setRGB(...extras.background, SRGBColorSpace);
  return { ...drawable, update: (moment) => (drawable.update?.(moment) ?? false) || isWaiting };
}
