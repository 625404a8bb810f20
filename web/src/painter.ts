// The page's one WebGL context, since a browser allows only a few. Each element is given a copy of what is drawn for it.

import { DirectionalLight, Mesh, PerspectiveCamera, SkinnedMesh, Vector2, WebGLRenderer } from "three";

import { eyeLayers, type Moment, type Show, texturesOf } from "./show.ts";

/** Chromium quietly shrinks a drawing buffer that has more pixels than a square of this side. */
const longestSidePx = 5760;

const camera = new PerspectiveCamera();
/** Each with whom to tell when the context is lost or restored. */
const shows = new Map<Show, () => void>();
let renderer: WebGLRenderer | null = null;

function openRenderer(): WebGLRenderer {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
  if (!context) throw new Error("this browser offers no WebGL 2");
  const opened = new WebGLRenderer({ canvas, context, alpha: true });
  opened.setSize(1, 1, false);
  opened.shadowMap.enabled = opened.xr.enabled = true;
  const tellAll = () => shows.forEach((changed) => changed());
  for (const name of ["webglcontextlost", "webglcontextrestored"]) canvas.addEventListener(name, tellAll);
  return opened;
}

/** Makes a show ready to be drawn. Fails without WebGL 2. */
export function holdShow(show: Show, contextChanged: () => void): void {
  renderer ??= openRenderer();
  shows.set(show, contextChanged);
}

/** Frees all that a show takes, and with the last one the context. */
export function releaseShow(show: Show): void {
  show.scene.traverse((object) => {
    if (object instanceof DirectionalLight) object.dispose();
    if (object instanceof SkinnedMesh) object.skeleton.dispose();
    if (!(object instanceof Mesh)) return;
    const { geometry, material } = object as Mesh;
    geometry.dispose();
    for (const each of [material].flat()) {
      for (const map of texturesOf(each)) map.dispose();
      each.dispose();
    }
  });
  for (const { image } of show.pictures) image.close();
  shows.delete(show);
  if (shows.size > 0) return;
  renderer?.dispose();
  if (canPaint()) renderer?.forceContextLoss();
  renderer = null;
}

export function canPaint(): boolean {
  return renderer !== null && !renderer.getContext().isContextLost();
}

/** Draws into `canvas`, at `sizePx` or as near as can be. With `eyeSpacingM`, as a red and cyan anaglyph. */
export function paint(show: Show, moment: Moment, canvas: HTMLCanvasElement, sizePx: Vector2, eyeSpacingM: number): void {
  if (!renderer || renderer.xr.isPresenting) return;
  const shrink = Math.min(longestSidePx, renderer.capabilities.maxTextureSize) / Math.max(sizePx.x, sizePx.y);
  const { width, height } = sizePx.clone().multiplyScalar(Math.min(shrink, 1)).round().max({ x: 1, y: 1 });
  // It only grows, because resizing it for each element of each frame would be slow.
  const buffer = renderer.getSize(new Vector2());
  if (width > buffer.x || height > buffer.y) renderer.setSize(...buffer.max({ x: width, y: height }).toArray(), false);
  renderer.setViewport(0, 0, width, height);

  const gl = renderer.getContext();
  const [x, y, z] = moment.eye;
  // Eyes with their own pictures are apart already.
  const sideM = show.placeEyes ? 0 : eyeSpacingM / 2;
  show.placeEyes?.(null);
  for (const side of eyeSpacingM > 0 ? [-1, 1] : [0]) {
    // The renderer sets the mask as it goes, unless it is locked.
    gl.colorMask(side <= 0, side >= 0, side >= 0, true);
    renderer.state.buffers.color.setLocked(side !== 0);
    camera.layers.set(side > 0 ? eyeLayers.right : eyeLayers.left);
    camera.layers.enable(0);
    show.aim(camera, { ...moment, eye: [x + side * sideM, y, z] });
    renderer.render(show.scene, camera);
  }
  gl.colorMask(true, true, true, true);

  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen?.clearRect(0, 0, width, height);
  pen?.drawImage(renderer.domElement, 0, buffer.y - height, width, height, 0, 0, width, height);
}

/** Shows a panorama in a headset, at true scale round where the head is now, until the session ends. */
export async function present(show: Show, signal: AbortSignal, started: () => void): Promise<void> {
  const presenter = renderer;
  const session = await navigator.xr?.requestSession("immersive-vr");
  if (!session || !presenter || signal.aborted) return session?.end();
  signal.addEventListener("abort", () => void session.end().catch(() => undefined)); // It may have ended by itself.
  const head = new PerspectiveCamera(90, 1, 0.05, 5000);
  presenter.xr.setReferenceSpaceType("local");
  const ready = presenter.xr.setSession(session);
  // This must hear of the end after the renderer does, which then starts a loop of its own.
  const ended = new Promise((resolve) => session.addEventListener("end", resolve));
  await ready;
  // The renderer's own `setAnimationLoop` would also draw at each of the page's frames.
  presenter.xr.setAnimationLoop(() => {
    if (signal.aborted) return;
    show.placeEyes?.(presenter.xr.getCamera().quaternion);
    presenter.render(show.scene, head);
  });
  started();
  await ended;
  presenter.setAnimationLoop(null);
  shows.forEach((changed) => changed());
}
