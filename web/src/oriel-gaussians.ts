// three.js's renderer of Gaussians, as a script of its own that only such scenes load. It needs three.js's node
// renderer and so a second WebGL context, and it shares no class with the player: only numbers and a canvas pass.

import { SPZLoader } from "three/addons/loaders/SPZLoader.js";
import { GaussianSplat } from "three/addons/objects/GaussianSplat.js";
import { type BufferGeometry, LinearSRGBColorSpace, PerspectiveCamera, Scene, Vector2, WebGPURenderer } from "three/webgpu";

/** Matrices are by column. */
export interface GaussianView {
  worldFromScene: number[];
  worldFromView: number[];
  projection: number[];
  width: number;
  height: number;
}

export interface Cloud {
  /** The picture, with premultiplied alpha, until the next one is drawn. Null while a lost context is replaced. */
  draw(view: GaussianView): HTMLCanvasElement | null;
  free(): void;
}

const camera = Object.assign(new PerspectiveCamera(), { matrixAutoUpdate: false });
/** All of a page's clouds share it. */
let opening: Promise<WebGPURenderer> | null = null;
let renderer: WebGPURenderer | null = null;
let clouds = 0;

async function openRenderer(): Promise<WebGPURenderer> {
  const opened = new WebGPURenderer({ forceWebGL: true, alpha: true, antialias: false, depth: false });
  // Gaussians are trained to blend in sRGB levels, so nothing is converted.
  opened.outputColorSpace = LinearSRGBColorSpace;
  opened.onDeviceLost = () => renderer === opened && (renderer = opening = null);
  await opened.init();
  return (renderer = opened);
}

/** `spz` is of version 3. */
export async function openCloud(spz: ArrayBuffer): Promise<Cloud> {
  const geometry = new SPZLoader().parse(spz) as BufferGeometry;
  await (opening ??= openRenderer());
  ++clouds;
  let loaded: { on: WebGPURenderer; splat: GaussianSplat; scene: Scene } | null = null;
  return {
    draw({ worldFromScene, worldFromView, projection, width, height }) {
      opening ??= openRenderer();
      if (!renderer) return null;
      if (loaded?.on !== renderer) {
        const splat = Object.assign(new GaussianSplat(geometry), { matrixAutoUpdate: false, frustumCulled: false });
        loaded = { on: renderer, splat, scene: new Scene().add(splat) };
      }
      loaded.splat.matrix.fromArray(worldFromScene);
      camera.matrix.fromArray(worldFromView);
      loaded.splat.matrixWorldNeedsUpdate = camera.matrixWorldNeedsUpdate = true;
      camera.projectionMatrix.fromArray(projection);
      if (!renderer.getSize(new Vector2()).equals(new Vector2(width, height))) renderer.setSize(width, height, false);
      renderer.render(loaded.scene, camera);
      // Rendering starts a loop that would wake the page for ever, and three.js has no public way to stop it.
      (renderer as unknown as { _animation: { stop(): void } })._animation.stop();
      return renderer.domElement;
    },
    free() {
      loaded?.splat.dispose();
      if (--clouds > 0) return;
      const last = renderer;
      renderer = opening = null;
      void last?.dispose();
    },
  };
}
