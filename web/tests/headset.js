// A stand-in for a headset, which draws both eyes side by side into the page's own buffer.

import { until } from "./browser.js";

/** Runs in the page. Each eye sees 90 degrees in 200 pixels, and the two are 63 mm apart. */
export function plugInHeadset() {
  const sidePx = 200;
  const [near, far] = [0.05, 5000];
  const projectionMatrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, (near + far) / (near - far), -1, 0, 0, (2 * near * far) / (near - far), 0];
  const headset = (window.headset = { pose: { place: [0, 0, 0], yawDeg: 0 }, show: null });
  let gl;

  function viewOf(eye, index) {
    const { place, yawDeg } = headset.pose;
    const head = new DOMMatrix().translate(...place).rotateAxisAngle(0, 1, 0, -yawDeg);
    return { eye, index, projectionMatrix, transform: { matrix: head.translate(0.063 * (index - 0.5)).toFloat32Array() } };
  }

  function pictureOf(index) {
    const data = new Uint8Array(4 * sidePx * sidePx);
    gl.readPixels(index * sidePx, 0, sidePx, sidePx, gl.RGBA, gl.UNSIGNED_BYTE, data);
    return { width: sidePx, height: sidePx, data: [...data] };
  }

  class Session extends EventTarget {
    renderState = {};
    inputSources = [];
    updateRenderState(state) {
      Object.assign(this.renderState, state);
    }
    requestReferenceSpace = async () => ({});
    /** A frame comes only when the test asks for one. */
    requestAnimationFrame(callback) {
      headset.show = () => {
        callback(performance.now(), { session: this, getViewerPose: () => ({ views: ["left", "right"].map(viewOf) }) });
        return [0, 1].map(pictureOf);
      };
    }
    cancelAnimationFrame() {
      headset.show = null;
    }
    end = async () => void this.dispatchEvent(new Event("end"));
  }

  window.XRWebGLBinding = undefined;
  window.XRWebGLLayer = class {
    framebuffer = null;
    framebufferWidth = 2 * sidePx;
    framebufferHeight = sidePx;
    constructor(_, context) {
      gl = context;
    }
    getViewport = ({ index }) => ({ x: index * sidePx, y: 0, width: sidePx, height: sidePx });
  };
  WebGL2RenderingContext.prototype.makeXRCompatible = async () => undefined;
  const xr = { isSessionSupported: async () => true, requestSession: async () => new Session() };
  Object.defineProperty(navigator, "xr", { value: xr });
}

export async function enterHeadset(page) {
  await page.getByRole("button", { name: "Enter VR" }).click();
  await until(page, () => Boolean(window.headset.show));
}

/** What the left and the right eye see, upside down, from a head at `place` that is turned to the right. */
export function seenInHeadset(page, place, yawDeg) {
  return page.evaluate((pose) => Object.assign(window.headset, { pose }).show(), { place, yawDeg });
}
