// Pages, opened in the system's Chromium or Firefox.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";
import { PNG } from "pngjs";

import { folder } from "./support.js";

const chosen = process.env.ORIEL_BROWSER || process.env.ORIEL_CHROMIUM;
const executablePath = (chosen ? [chosen] : ["chromium", "chromium-browser", "google-chrome", "firefox"])
  .flatMap((name) => process.env.PATH.split(delimiter).map((place) => resolve(place, name)))
  .find(existsSync);
assert.ok(executablePath, "no browser was found; put chromium or firefox on PATH, or name one in ORIEL_BROWSER");
const isFirefox = basename(executablePath).includes("firefox");

/** The options of a test that needs a phone, a filmed face or a media query to be emulated. */
export const emulating = { skip: isFirefox && "needs Chromium's emulation" };

/** Chromium plays whatever this file holds when a page opens the camera. */
export const cameraClip = join(folder, "camera.y4m");

export const small = { viewport: { width: 400, height: 300 } };
export const desktop = { viewport: { width: 800, height: 450 }, screen: { width: 800, height: 450 } };
export const phone = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 1.5, isMobile: true, hasTouch: true };

/** The tracker takes many seconds to start on a software renderer, and longer on a busy machine. */
const patienceMs = 60_000;

let browser;
let display;

after(async () => {
  await (await browser)?.close();
  display?.kill();
});

/** Firefox has no WebGL without a display. */
async function launchFirefox() {
  const options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"];
  display = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
  await once(display, "spawn");
  const [number] = await once(display.stdout, "data");
  return firefox.launch({
    channel: "moz-firefox",
    executablePath,
    headless: false,
    env: { ...process.env, DISPLAY: `:${String(number).trim()}`, MOZ_ENABLE_WAYLAND: "0" },
    firefoxUserPrefs: { "webgl.force-enabled": true, "media.navigator.streams.fake": true, "media.navigator.permission.disabled": true },
  });
}

function launchChromium() {
  return chromium.launch({ executablePath, args: ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${cameraClip}`] });
}

export function launched() {
  return (browser ??= isFirefox ? launchFirefox() : launchChromium());
}

/** Runs in the page: counts what is drawn and the frames that are asked for, and keeps what the views send and open. */
function watchPage() {
  if (window !== top || !isSecureContext) return; // The blank page that comes first has no cameras.
  Object.assign(window, { draws: 0, framesDue: 0, contexts: new Set(), events: [], cameras: [] });
  const { drawElements } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.drawElements = function (...args) {
    ++window.draws;
    window.contexts.add(this);
    drawElements.apply(this, args);
  };
  const { drawElementsInstanced } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.drawElementsInstanced = function (...args) {
    window.instancing = this; // The context that draws Gaussians.
    drawElementsInstanced.apply(this, args);
  };
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  const due = new Set();
  const drop = (id) => due.delete(id) && --window.framesDue;
  window.requestAnimationFrame = (callback) => {
    const id = request((nowMs) => {
      drop(id);
      callback(nowMs);
    });
    window.framesDue = due.add(id).size;
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    drop(id);
    cancel(id);
  };
  const keep = ({ target, type, message }) => target.localName === "oriel-view" && window.events.push(message ?? type);
  for (const type of ["load", "error"]) document.addEventListener(type, keep, { capture: true });
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (wanted) {
    const stream = await getUserMedia.call(this, wanted);
    // Firefox delivers no made-up event to a track, so a test that unplugs the camera calls the listener.
    const [track] = stream.getTracks();
    track.addEventListener = (type, listener) => (track[`${type}Listener`] = listener);
    window.cameras.push(track);
    return stream;
  };
}

/**
 * Opens a file or an address, and waits for its first picture unless it is `undrawn`. `beforeLoad` runs in the page.
 * The test fails if the page asks for anything from elsewhere, or logs an error that is not `expected`.
 */
export async function open(test, place, { beforeLoad, expected, undrawn, permissions, ...options } = desktop) {
  const context = await (await launched()).newContext(isFirefox ? options : { ...options, permissions });
  const page = await context.newPage();
  page.setDefaultTimeout(patienceMs);
  const address = place.startsWith("http") ? place : pathToFileURL(place).href;
  const own = place.startsWith("http") ? new URL(address).origin + "/" : address;
  const faults = [];
  const hear = (error) => expected?.test(error) || faults.push(error);
  page.on("pageerror", ({ message }) => hear(message));
  page.on("console", (message) => message.type() === "error" && hear(message.text()));
  page.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(own) || request.url().startsWith("data:") || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(watchPage);
  if (beforeLoad) await page.addInitScript(beforeLoad);
  await page.goto(address);
  if (!undrawn) await until(page, () => window.draws > 0);
  return page;
}

/** Waits until `check` stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + patienceMs; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until `holds` is true in the page. */
export function until(page, holds) {
  return eventually(async () => assert.ok(await page.evaluate(holds), String(holds)));
}

export async function screenshot(target) {
  return PNG.sync.read(await target.screenshot({ caret: "initial" }));
}

/** The picture of the page or of a part of it, once it asks for no more frames. */
export async function settled(page, target = page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await until(page, () => window.framesDue === 0);
  return screenshot(target);
}

/** Sets attributes of every view. Null removes one. */
export function set(page, attributes) {
  return page.locator("oriel-view").evaluateAll((views, entries) => {
    for (const view of views)
      for (const [name, value] of entries) value === null ? view.removeAttribute(name) : view.setAttribute(name, value);
  }, Object.entries(attributes));
}

/** Sends a command to Chromium's DevTools. */
export async function emulate(page, command, parameters) {
  page.devTools ??= await page.context().newCDPSession(page);
  await page.devTools.send(command, parameters);
}

export function touch(page, type, ...points) {
  return emulate(page, "Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
}

/** Tells the page how the device is held, as its gyroscope would. */
export function holdDevice(page, alpha, beta, gamma) {
  return page.evaluate((angles) => dispatchEvent(new DeviceOrientationEvent("deviceorientation", angles)), { alpha, beta, gamma });
}

/** Moves the page's clock on. */
export function skipTime(page, seconds) {
  return page.evaluate((ms) => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + ms;
  }, 1000 * seconds);
}
