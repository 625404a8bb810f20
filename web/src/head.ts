// The viewer's eyes, from the front camera through MediaPipe's face mesh. No frame leaves the page.

import { Vector3 } from "three";

import { degrees } from "./maths.ts";

interface Landmark {
  x: number;
  y: number;
  z: number;
}

interface FaceMesh {
  setOptions(options: object): void;
  onResults(listener: (results: { multiFaceLandmarks?: Landmark[][] }) => void): void;
  send(input: { image: HTMLVideoElement }): Promise<void>;
  close(): Promise<void>;
}

type WithFaceMesh = { FaceMesh?: new (config: { locateFile: (name: string) => string }) => FaceMesh };

/** The viewer's own, in metres from the camera: +x is their right, +y up and +z towards them. */
export interface Eyes {
  left: Vector3;
  right: Vector3;
}

export interface HeadSettings {
  ipdM: number;
  /** Across the picture's long side. */
  cameraFovDeg: number;
}

const irises = { right: 468, left: 473 };

function eyesOf(face: Landmark[], width: number, height: number, settings: HeadSettings): Eyes | null {
  const focalPx = Math.max(width, height) / 2 / Math.tan(settings.cameraFovDeg / degrees / 2);
  // At a distance of 1. The camera faces the viewer, so the picture's right is their left.
  const point = ({ x, y, z }: Landmark, middleZ: number) =>
    new Vector3((0.5 - x) * width, (0.5 - y) * height, focalPx).multiplyScalar((1 + ((z - middleZ) * width) / focalPx) / focalPx);
  const [leftMark, rightMark] = [face[irises.left], face[irises.right]];
  if (!leftMark || !rightMark) return null;
  const middleZ = (leftMark.z + rightMark.z) / 2;
  const [left, right] = [point(leftMark, middleZ), point(rightMark, middleZ)];
  const distanceM = settings.ipdM / left.distanceTo(right);
  return { left: left.multiplyScalar(distanceM), right: right.multiplyScalar(distanceM) };
}

/** As in the 1 Euro filter: the farther a sample is from the last, the more it is believed. */
function steady(last: Vector3, sample: Vector3, stepS: number): void {
  const cutoffHz = 1 + 30 * (last.distanceTo(sample) / Math.max(stepS, 0.03));
  last.lerp(sample, 1 / (1 + 1 / (2 * Math.PI * cutoffHz * stepS)));
}

/** Plays a camera until `signal` ends it. */
export async function openCamera(video: HTMLVideoElement, facing: string, signal: AbortSignal): Promise<void> {
  if (!window.isSecureContext) throw new Error("a camera needs HTTPS");
  const size = facing === "user" ? { width: 640, height: 480 } : { width: 1280 };
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: facing, ...size } });
  const stop = () => {
    for (const track of stream.getTracks()) track.stop();
    video.srcObject = null;
  };
  if (signal.aborted) return stop();
  signal.addEventListener("abort", stop);
  await Object.assign(video, { srcObject: stream, muted: true, playsInline: true }).play();
}

async function openFaceMesh(folder: URL): Promise<FaceMesh> {
  const global = window as WithFaceMesh;
  if (!global.FaceMesh) {
    await new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src: new URL("face_mesh.js", folder).href, onload, onerror }));
    }).catch(() => undefined);
  }
  if (!global.FaceMesh) throw new Error("the tracker's files are missing");
  const mesh = new global.FaceMesh({ locateFile: (name) => new URL(name, folder).href });
  mesh.setOptions({ maxNumFaces: 1, refineLandmarks: true });
  return mesh;
}

/** Reports the eyes, or null while there is no face, until `signal` ends it. */
export async function trackHead(
  folder: URL,
  settings: () => HeadSettings,
  report: (eyes: Eyes | null) => void,
  signal: AbortSignal,
): Promise<void> {
  const video = document.createElement("video");
  await openCamera(video, "user", signal);
  const mesh = await openFaceMesh(folder);
  let eyes: Eyes | null = null;
  let lastS = 0;
  mesh.onResults(({ multiFaceLandmarks }) => {
    const nowS = performance.now() / 1000;
    const [face] = multiFaceLandmarks ?? [];
    const seen = face ? eyesOf(face, video.videoWidth, video.videoHeight, settings()) : null;
    if (eyes && seen) {
      steady(eyes.left, seen.left, nowS - lastS);
      steady(eyes.right, seen.right, nowS - lastS);
    } else {
      eyes = seen;
    }
    lastS = nowS;
    if (!signal.aborted) report(eyes);
  });
  try {
    for (let sentS = -1; !signal.aborted; await new Promise(requestAnimationFrame)) {
      if (video.currentTime === sentS) continue;
      sentS = video.currentTime;
      await mesh.send({ image: video });
    }
  } finally {
    await mesh.close();
  }
}

/** From the element's centre to the camera, in CSS pixels right and up. It is above the screen held upright. */
export function cameraOffsetPx(box: DOMRect): Vector3 {
  const handheld = matchMedia("(pointer: coarse)").matches;
  const angle = handheld ? screen.orientation.angle / degrees : 0;
  const [width, height] = handheld ? [innerWidth, innerHeight] : [screen.width, screen.height];
  const [left, top] = handheld ? [0, 0] : [screenX, screenY + outerHeight - innerHeight];
  // On a second monitor the window's place is counted from the first.
  const x = ((left + box.left + box.width / 2) % width) - width / 2;
  const y = height / 2 - (top + box.top + box.height / 2);
  return new Vector3((-Math.sin(angle) * width) / 2 - x, (Math.cos(angle) * height) / 2 - y, 0);
}
