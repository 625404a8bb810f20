// Real exports, opened in the system's Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const checkout = resolve(import.meta.dirname, "../..");
export const program = resolve(process.env.ORIEL ?? join(checkout, "build/bin/oriel"));
export const folder = mkdtempSync(join(tmpdir(), "oriel-web-"));
/** Chromium plays whatever this file holds when a page opens the camera. */
export const cameraClip = join(folder, "camera.y4m");

export const desktop = { viewport: { width: 800, height: 450 }, screen: { width: 800, height: 450 } };
export const phone = { viewport: { width: 360, height: 640 }, deviceScaleFactor: 1.5, isMobile: true, hasTouch: true };
export const devices = Object.entries({ desktop, phone });

export const card = ["card.png", "--focus", "2", "--zoom", "1", "--fit", "cover"];
export const room = "room.png --projection equirect --depth room_metres.npy --depth-kind distance".split(" ");

let browser;
let hasInputs = false;
const exported = new Map();

after(async () => {
  await (await browser)?.close();
  rmSync(folder, { recursive: true });
});

export function run(command, ...args) {
  if (!hasInputs) execFileSync("python", [join(checkout, "tests/cli/web_scenes.py"), folder]);
  hasInputs = true;
  execFileSync(command, args, { cwd: folder, stdio: "pipe" });
}

/** The path of an export, which is made once. */
export function exportOf(ending, ...args) {
  const key = [ending, ...args].join();
  if (!exported.has(key)) {
    const path = join(folder, `export${exported.size}${ending}`);
    run(program, "export", ...args, "-o", path);
    exported.set(key, path);
  }
  return exported.get(key);
}

/** The program's own picture. */
export function nativeRender(...args) {
  run(program, "render", ...args, "-o", "native.png");
  return PNG.sync.read(readFileSync(join(folder, "native.png")));
}

export function samplePhoto() {
  run(join(dirname(program), "oriel-sample"), ".", "--size", "480x270");
  return ["sample.jpg", "--zoom", "1.1"];
}

/** Runs in the page: counts what is drawn and the frames that are asked for. */
function watchDrawing() {
  Object.assign(window, { draws: 0, framesDue: 0 });
  const { drawElements } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.drawElements = function (...args) {
    ++window.draws;
    drawElements.apply(this, args);
  };
  const request = window.requestAnimationFrame;
  window.requestAnimationFrame = (callback) => {
    ++window.framesDue;
    return request((nowMs) => {
      --window.framesDue;
      callback(nowMs);
    });
  };
}

/** Opens a file or an address. The test fails if the page logs an error or asks for anything from elsewhere. */
export async function open(test, place, options = desktop, beforeLoad = () => undefined) {
  browser ??= chromium.launch({
    executablePath: process.env.ORIEL_CHROMIUM ?? "/usr/bin/chromium",
    args: ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${cameraClip}`],
  });
  const context = await (await browser).newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const address = place.startsWith("http") ? place : pathToFileURL(place).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await context.route(
    (url) => !url.href.startsWith(place.startsWith("http") ? new URL(address).origin + "/" : address),
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(watchDrawing);
  await page.addInitScript(beforeLoad);
  await page.goto(address);
  await page.waitForFunction(() => window.draws > 0, null, { polling: 50 });
  return page;
}

/** Waits until `check` stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function screenshot(target) {
  return PNG.sync.read(await target.screenshot());
}

/** The page's picture, once it asks for no more frames. */
export async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await page.waitForFunction(() => window.framesDue === 0, null, { polling: 50 });
  return screenshot(page);
}

/** Sets attributes of every view. Null removes one. */
export function set(page, attributes) {
  return page.locator("oriel-view").evaluateAll((views, entries) => {
    for (const view of views)
      for (const [name, value] of entries) value === null ? view.removeAttribute(name) : view.setAttribute(name, value);
  }, Object.entries(attributes));
}

/** Of the pixels whose colour passes, from (0, 0) at the top left to (1, 1). */
export function centreOf({ width, height, data }, passes) {
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < width * height; ++i)
    if (passes(data[4 * i], data[4 * i + 1], data[4 * i + 2]))
      [x, y, count] = [x + (i % width) + 0.5, y + Math.floor(i / width) + 0.5, count + 1];
  assert.ok(count > 10, "the colour is not in the picture");
  return { x: x / count / width, y: y / count / height };
}

export function psnr(a, b) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let sum = 0;
  for (let i = 0; i < a.data.length; ++i) if (i % 4 < 3) sum += (a.data[i] - b.data[i]) ** 2;
  return 10 * Math.log10((255 ** 2 * 3 * a.width * a.height) / sum);
}
