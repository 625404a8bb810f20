// One WebGL context and what is drawn with it.

import { Mesh, PerspectiveCamera, Vector2, WebGLRenderer } from "three";

import { type Moment, type Show, texturesOf } from "./show.ts";

export class Painter {
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly camera = new PerspectiveCamera();
  readonly canvas = this.renderer.domElement;

  constructor() {
    this.renderer.shadowMap.enabled = true;
    this.renderer.xr.enabled = true;
  }

  /** With `eyeSpacingM`, as a red and cyan anaglyph. */
  draw(show: Show, moment: Moment, box: DOMRect, eyeSpacingM = 0): void {
    const { renderer, camera } = this;
    if (renderer.xr.isPresenting) return;
    const size = new Vector2(box.width, box.height).multiplyScalar(devicePixelRatio).round();
    if (!renderer.getSize(new Vector2()).equals(size)) renderer.setSize(size.x, size.y, false);

    const gl = renderer.getContext();
    const [x, y, z] = moment.eye;
    for (const side of eyeSpacingM > 0 ? [-1, 1] : [0]) {
      // The renderer sets the mask as it goes, unless it is locked.
      gl.colorMask(side <= 0, side >= 0, side >= 0, true);
      renderer.state.buffers.color.setLocked(side !== 0);
      show.aim(camera, { ...moment, eye: [x + (side * eyeSpacingM) / 2, y, z] });
      renderer.render(show.scene, camera);
    }
    gl.colorMask(true, true, true, true);
  }

  /** Shows a panorama in a headset, at true scale round where the head is now, until the session ends. */
  async present(show: Show, signal: AbortSignal): Promise<void> {
    const session = await navigator.xr?.requestSession("immersive-vr");
    if (!session) return;
    const { renderer } = this;
    const head = new PerspectiveCamera(90, 1, 0.05, 5000);
    renderer.xr.setReferenceSpaceType("local");
    await renderer.xr.setSession(session);
    renderer.setAnimationLoop(() => renderer.render(show.scene, head));
    const leave = () => void session.end();
    signal.addEventListener("abort", leave);
    await new Promise((ended) => session.addEventListener("end", ended));
    signal.removeEventListener("abort", leave);
    renderer.setAnimationLoop(null);
  }

  /** Gives the context back, since a page may hold only a few. The show can be drawn again by another. */
  close(show: Show | null): void {
    show?.scene.traverse((object) => {
      if (!(object instanceof Mesh)) return;
      const { geometry, material } = object as Mesh;
      geometry.dispose();
      for (const each of [material].flat()) {
        for (const map of texturesOf(each)) map.dispose();
        each.dispose();
      }
    });
    this.renderer.dispose();
    this.renderer.forceContextLoss();
    this.canvas.remove();
  }
}
