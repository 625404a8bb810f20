// The built studio in a browser, on a plain static host or behind `oriel studio`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";

import { PNG } from "pngjs";

import { eventually, launched } from "../../tests/browser.js";
import { centreOf, checkout, folder, program } from "../../tests/support.js";

export const built = join(program, "../../share/oriel/studio");
export const file = (name) => join(folder, name);
export const card = ["card.png", "card_depth.png"];
export const astronaut = ["astronaut.jpg", "astronaut_depth.png"];

execFileSync("python", [join(checkout, "tests/cli/studio_scenes.py"), folder]);

const types = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** In a subfolder, and without the headers that allow threads. It offers the card as the first photo unless `showsSample`. */
export async function staticHost(test, { showsSample = false } = {}) {
  const asked = [];
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace("/studio/", "") || "index.html";
    asked.push(name);
    // The real sample would cost each test seconds.
    const standIn = !showsSample && { "sample.webp": card[0], "sample_depth.png": card[1] }[name];
    const path = standIn ? file(standIn) : join(built, name);
    if (!existsSync(path)) return response.writeHead(404).end();
    response
      .writeHead(200, { "Content-Type": types[extname(name)] ?? "application/octet-stream" })
      .end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  test.after(stop);
  return { address: `http://127.0.0.1:${server.address().port}/studio/`, asked, stop };
}

export async function localHost(test, ...args) {
  const env = { ...process.env, ORIEL_MODEL_DIR: file("models"), HF_HUB_OFFLINE: "1" };
  const server = spawn(program, ["studio", "--no-open", "--port", "0", ...args], {
    cwd: folder,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  test.after(() => server.kill());
  for await (const line of createInterface(server.stderr)) {
    const [address] = /http:\S+/.exec(line) ?? assert.fail(line);
    return { address };
  }
}

export const desktop = { viewport: { width: 900, height: 700 } };

/** Paused, unless it `moves`. The test fails if the page throws, or asks for anything from elsewhere that is not `expected`. */
export async function open(
  test,
  { address },
  { moves, expected, beforeLoad, serviceWorkers = "block", ...options } = desktop,
) {
  const context = await (
    await launched()
  ).newContext({ ...options, serviceWorkers, reducedMotion: moves ? "no-preference" : "reduce" });
  context.setDefaultTimeout(120_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    const url = request.url().replace(/^blob:/, "");
    if (request.method() !== "GET" || !(url.startsWith(new URL(address).origin) || expected?.test(url)))
      faults.push(url);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (beforeLoad) await context.addInitScript(beforeLoad);
  const page = await context.newPage();
  await page.goto(address);
  await settle(page);
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();
export const slide = (page, name, value) => page.getByRole("slider", { name, exact: true }).fill(String(value));

export async function settle(page) {
  await page.locator(".message.working").waitFor({ state: "detached" });
  await page.locator('.stage[aria-busy="false"]').waitFor();
}

export async function pick(page, label, names) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(names.map((name) => (typeof name === "string" ? file(name) : name)));
}

/** As a `drop` or a `paste`. Each is a file's name, or a pair of that and the name to give it. */
export function deliver(page, type, names) {
  const files = names
    .map((each) => [each].flat())
    .map(([name, as = name]) => [as, readFileSync(file(name)).toString("base64")]);
  return page.evaluate(
    ([kind, contents]) => {
      const data = new DataTransfer();
      for (const [name, bytes] of contents)
        data.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      const event = new Event(kind, { cancelable: true });
      dispatchEvent(Object.assign(event, { dataTransfer: data, clipboardData: data }));
    },
    [type, files],
  );
}

/** Waits until the timeline has so many shots of the person's own. */
export async function holds(page, count) {
  await page.locator("header button.primary").waitFor();
  await eventually(async () => assert.equal(await page.locator(".strip > div").count(), count));
  await settle(page);
}

export async function canvasOf(page, name = "Preview") {
  const address = await page.locator(`canvas[aria-label="${name}"]`).evaluate((canvas) => canvas.toDataURL());
  return PNG.sync.read(Buffer.from(address.split(",")[1], "base64"));
}

/** The sharp preview of one frame. */
export async function frameAt(page, frame) {
  await settle(page);
  await slide(page, "Time", frame);
  await page.locator(`canvas[data-sharp-frame="${frame}"]`).waitFor({ state: "attached" });
  return canvasOf(page);
}

export const isRed = (red, green) => red > 170 && green < 90;
export const isGreen = (red, green) => green > 140 && red < 90;

/** How far the card and the wall's mark go between two pictures, in shares of the width. */
export function travel(from, to) {
  const [near, far] = [isRed, isGreen].map((passes) => centreOf(to, passes).x - centreOf(from, passes).x);
  return { near, far };
}

/** Takes the choices in the dialog, and gives the path of the download. */
export async function save(page, action, ...choices) {
  await button(page, "Save").click();
  for (const name of choices) await choose(page, name);
  const download = page.waitForEvent("download");
  await button(page, action).click();
  const path = file((await download).suggestedFilename());
  await (await download).saveAs(path);
  await button(page, "Done").click();
  return path;
}

export function probe(path) {
  const text = execFileSync("ffprobe", ["-v", "error", "-count_packets", "-show_streams", "-of", "json", path]);
  return Object.fromEntries(JSON.parse(text).streams.map((stream) => [stream.codec_type, stream]));
}

export function decodedFrame(path, index) {
  const options = [
    "-vf",
    `select=eq(n\\,${index})`,
    "-frames:v",
    "1",
    "-sws_flags",
    "accurate_rnd+full_chroma_int",
    "-f",
    "image2pipe",
    "-c:v",
    "png",
    "-",
  ];
  return PNG.sync.read(execFileSync("ffmpeg", ["-v", "error", "-i", path, ...options], { maxBuffer: 1e8 }));
}

export const pictureIn = (path) => PNG.sync.read(readFileSync(path));
