// The front camera and MediaPipe's face mesh, which all the elements of a page share. No frame leaves the page.

import { playCamera } from "./camera.ts";
import { make } from "./dom.ts";

/** In shares of the frame's width and height, with z in widths. */
export interface Landmark {
  x: number;
  y: number;
  z: number;
}

/** The irises of a face, and the size of the frame that shows them. */
export interface Sighting {
  left: Landmark;
  right: Landmark;
  width: number;
  height: number;
}

type Watcher = (sighting: Sighting | null) => void;

interface FaceMesh {
  setOptions(options: object): void;
  initialize(): Promise<void>;
  onResults(listener: (results: { multiFaceLandmarks?: Landmark[][] }) => void): void;
  send(input: { image: HTMLVideoElement }): Promise<void>;
}

type Realm = Window & { FaceMesh: new (config: { locateFile: (name: string) => string }) => FaceMesh };

const irises = { right: 468, left: 473 };

/**
 * MediaPipe loads through globals, cannot be cancelled, and throws a failed download where no caller can catch it.
 * In an empty frame the globals are its own, the errors can be heard, and removing the frame ends it all.
 */
async function openRealm(signal: AbortSignal): Promise<Realm> {
  const frame = make("iframe");
  frame.style.setProperty("display", "none", "important");
  signal.throwIfAborted();
  signal.addEventListener("abort", () => frame.remove());
  await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
  return frame.contentWindow as Realm;
}

async function openFaceMesh(folder: string, signal: AbortSignal): Promise<FaceMesh> {
  const realm = await openRealm(signal);
  const locateFile = (name: string) => new URL(name, folder.replace(/\/?$/, "/")).href;
  return new Promise((opened, failed) => {
    const fail = () => failed(new Error("the tracker's files could not be loaded"));
    const failQuietly = (event: Event) => {
      event.preventDefault();
      fail();
    };
    realm.addEventListener("error", failQuietly, { capture: true });
    realm.addEventListener("unhandledrejection", failQuietly);
    realm.addEventListener("securitypolicyviolation", ({ disposition }) => {
      if (disposition === "enforce") failed(new Error("this site's Content Security Policy forbids the tracker"));
    });
    const onload = () => {
      const mesh = new realm.FaceMesh({ locateFile });
      mesh.setOptions({ maxNumFaces: 1, refineLandmarks: true });
      // A policy's report comes a moment after the failure that it causes.
      mesh.initialize().then(() => opened(mesh), () => setTimeout(fail, 100));
    };
    realm.document.body.append(Object.assign(realm.document.createElement("script"), { src: locateFile("face_mesh.js"), onload }));
  });
}

function track(folder: string, report: Watcher, signal: AbortSignal): Promise<void> {
  const video = make("video");
  return playCamera(video, "user", signal, async () => {
    const mesh = await openFaceMesh(folder, signal);
    mesh.onResults(({ multiFaceLandmarks }) => {
      const [left, right] = [irises.left, irises.right].map((index) => multiFaceLandmarks?.[0]?.[index]);
      report(left && right ? { left, right, width: video.width, height: video.height } : null);
    });
    for (let sentS = -1; !signal.aborted; await new Promise(requestAnimationFrame)) {
      if (video.currentTime === sentS) continue;
      sentS = video.currentTime;
      // MediaPipe reads these of a video that is not from its own frame.
      await mesh.send({ image: Object.assign(video, { width: video.videoWidth, height: video.videoHeight }) });
    }
  });
}

const watchers = new Set<Watcher>();
let shared: { run: AbortController; ended: Promise<void> } | null = null;

/** Reports each frame's face, or null for none, until `signal` ends it. The camera stops with its last watcher. */
export function watchFace(folder: string, watcher: Watcher, signal: AbortSignal): Promise<void> {
  if (!shared) {
    const run = new AbortController();
    shared = { run, ended: track(folder, (sighting) => watchers.forEach((each) => each(sighting)), run.signal) };
  }
  watchers.add(watcher);
  signal.addEventListener("abort", () => {
    watchers.delete(watcher);
    if (watchers.size > 0) return;
    shared?.run.abort();
    shared = null;
  });
  return shared.ended;
}
