// Usage: node bench.js PHOTO DEPTH
// Measures the first load, and what follows the drop of a photo, with threads and without. Run `make bench-studio`.

import { readFileSync } from "node:fs";
import { createServer, get } from "node:http";
import { once } from "node:events";
import { availableParallelism, loadavg } from "node:os";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { checkout, whenIdle, withStudio } from "./session.js";

const playingMs = 5000;
const files = process.argv.slice(2, 4).map((path, index) => ({
  name: ["photo", "photo_depth"][index] + extname(path),
  mimeType: "application/octet-stream",
  buffer: readFileSync(path),
}));

/** Runs in the page: notes when the files arrive, each frame that is shown, and each task that holds the page up. */
function watch() {
  Object.assign(window, { frames_: [], stalls: [] });
  addEventListener("change", () => (window.droppedMs = performance.now()), { capture: true });
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (picture, ...rest) {
    const isOwn =
      document.querySelector("header button.primary") &&
      document.querySelector(".refining")?.textContent !== "Updating";
    if (isOwn) window.frames_.push({ ms: performance.now(), width: picture.width });
    drawImage.call(this, picture, ...rest);
  };
  new PerformanceObserver((list) => window.stalls.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: "longtask",
  });
}

/** The same files through a host that notes their names, and that may leave out the headers that allow threads. */
async function relay(address, hasThreads, names) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, address);
    names.add(pathname.slice(1) || "index.html");
    get(new URL(pathname, address), (answer) => {
      if (!hasThreads) delete answer.headers["cross-origin-opener-policy"];
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function measure(browser, address, hasThreads) {
  const names = new Set();
  const server = await relay(address, hasThreads, names);
  const devTools = await browser.newBrowserCDPSession();
  const cpuS = async () =>
    (await devTools.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(watch);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await whenIdle(page);
  await page.evaluate(() => navigator.serviceWorker.ready);
  const bytes = [...names].reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(checkout, "build/share/oriel/studio", name))).length,
    0,
  );

  await page.evaluate(() => (window.stalls = []));
  const cpuBefore = await cpuS();
  await page.locator("header input[type=file]").setInputFiles(files);
  await page.waitForFunction(() => window.frames_.length >= 2, null, { polling: 100 });
  const cpuToMove = (await cpuS()) - cpuBefore;
  await page.locator('.stage[aria-busy="false"]').waitFor();
  const sharpMs = await page.evaluate(() => performance.now());
  await whenIdle(page);
  const idleMs = await page.evaluate(() => performance.now());
  await page.waitForTimeout(playingMs);
  const { droppedMs, frames, stalls } = await page.evaluate(() => ({
    droppedMs: window.droppedMs,
    frames: window.frames_,
    stalls: window.stalls,
  }));
  await page.close();
  server.close().closeAllConnections();

  const rate = (fromMs, toMs) => {
    const within = frames.filter(({ ms }) => ms > fromMs && ms <= toMs);
    const widths = within.map(({ width }) => width).sort((a, b) => a - b);
    return `${((1000 * within.length) / (toMs - fromMs)).toFixed(1)} at ${widths[widths.length >> 1]} px`;
  };
  return {
    "first load, gzipped (goal: 1.5 MB)": `${(bytes / 1e6).toFixed(2)} MB`,
    "drop to moving (goal: 3 s)": `${((frames[1].ms - droppedMs) / 1000).toFixed(2)} s`,
    "  the browser's CPU time for that": `${cpuToMove.toFixed(2)} s`,
    "drop to sharp": `${((sharpMs - droppedMs) / 1000).toFixed(2)} s`,
    "frames a second while it sharpens": rate(frames[1].ms, sharpMs),
    "frames a second after that (goal: 24)": rate(idleMs, idleMs + playingMs),
    "longest task of the page": stalls.length > 0 ? `${Math.max(...stalls)} ms` : "under 50 ms",
    [`load on ${availableParallelism()} cores, its own included`]: loadavg()[0].toFixed(1),
  };
}

await withStudio(async (browser, address) => {
  const [threads, plain] = [await measure(browser, address, true), await measure(browser, address, false)];
  console.table(
    Object.fromEntries(Object.keys(threads).map((row) => [row, { "with threads": threads[row], without: plain[row] }])),
  );
});
