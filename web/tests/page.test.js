// How the element behaves as a part of someone's page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { card, centreOf, eventually, exportOf, folder, open, program, psnr, screenshot, set, settled } from "./support.js";

const script = join(program, "../../web/package/oriel-view.js");
const small = { viewport: { width: 400, height: 300 } };
const draws = (page) => page.evaluate(() => window.draws);
const cardAt = (picture) => centreOf(picture, (red, green) => red > 140 && green < 80);

/** A site with the npm package's script. The scene named "slow.glb" waits for `release`. */
async function site(t, body) {
  const { promise: released, resolve: release } = Promise.withResolvers();
  const scene = readFileSync(exportOf(".glb", ...card));
  const files = {
    "/": ["text/html", `<!doctype html><link rel="icon" href="data:,"><script type="module" src="view.js"></script>${body}`],
    "/view.js": ["text/javascript", readFileSync(script)],
    "/poster.png": ["image/png", readFileSync(join(folder, "room.png"))],
    "/card.glb": ["model/gltf-binary", scene],
    "/slow.glb": ["model/gltf-binary", scene],
    "/cut.glb": ["model/gltf-binary", scene.subarray(0, 100)],
    "/newer.glb": ["model/gltf-binary", Buffer.from(scene.toString("latin1").replace('"version":1', '"version":2'), "latin1")],
  };
  const server = createServer(async ({ url }, response) => {
    if (url === "/slow.glb") await released;
    response.setHeader("content-type", files[url][0]).end(files[url][1]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return { address: `http://127.0.0.1:${server.address().port}/`, release };
}

test("the player is at most 200 kB gzipped", () => {
  assert.ok(gzipSync(readFileSync(script)).length <= 200_000);
});

test("a page drifts at first, and later draws nothing", async (t) => {
  const page = await open(t, exportOf(".html", ...card), small);
  const first = cardAt(await screenshot(page));
  await eventually(async () => assert.ok(Math.abs(cardAt(await screenshot(page)).x - first.x) > 0.004));
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 60_000;
  });
  await settled(page);
  const before = await draws(page);
  await sleep(500);
  assert.equal(await draws(page), before);
});

test("a page shows all of a photo, unless it is asked to cover", async (t) => {
  const page = await open(t, exportOf(".html", "card.png", "--viewpoint", "pointer"), small);
  const isBlueAt = ({ data, width, height }, share) => data[4 * (width * (height >> 1) + Math.floor(share * width)) + 2] > 100;
  // The square photo spans 0.125 to 0.875 of a 4:3 page.
  const blues = (picture) => [0.11, 0.14, 0.86, 0.89].map((share) => isBlueAt(picture, share));
  assert.deepEqual(blues(await settled(page)), [false, true, true, false]);
  await set(page, { fit: "cover" });
  assert.ok(blues(await settled(page)).every(Boolean));
});

test("markup in a title or in alt text stays text", async (t) => {
  const text = `</title><b>Tom & "Jerry's"</b> <!-- é`;
  const page = await open(t, exportOf(".html", ...card, "--title", text, "--viewpoint", "pointer"), small);
  assert.equal(await page.title(), text);
  assert.equal(await page.getByRole("img", { name: text, exact: true }).count(), 1);
  assert.equal(await page.locator("b").count(), 0);
});

test("the picture is as sharp as the screen, and comes back after a lost context", async (t) => {
  const page = await open(t, exportOf(".html", ...card, "--viewpoint", "pointer,tilt"), { ...small, deviceScaleFactor: 2 });
  await set(page, { eye: "0.1,0,0.55" });
  const before = await settled(page);
  const canvas = page.locator("canvas");
  assert.equal(await canvas.evaluate(({ width }) => width), 800);
  await canvas.evaluate((element) => (window.loser = element.getContext("webgl2").getExtension("WEBGL_lose_context")).loseContext());
  await canvas.waitFor({ state: "hidden" });
  assert.ok(Math.abs(cardAt(await settled(page)).x - 0.5) < 0.004, "the poster stands in");
  await page.evaluate(() => window.loser.restoreContext());
  await canvas.waitFor();
  assert.equal(psnr(before, await settled(page)), Infinity);
});

test("twenty views share a page, and only those on screen draw", async (t) => {
  const view = `<oriel-view src="card.glb" viewpoint="scroll" style="height: 100px; width: 160px; margin: 10px"></oriel-view>`;
  const page = await open(t, (await site(t, `<body style="margin: 0">${view.repeat(20)}<p style="height: 900px">`)).address, small);
  const canvases = (count) => eventually(async () => assert.equal(await page.locator("canvas").count(), count));
  await canvases(3);
  await settled(page);
  // What is low on the page is seen from above, so its near card sinks.
  const views = page.locator("oriel-view");
  const low = cardAt(await screenshot(views.nth(1))).y;
  await page.evaluate(() => scrollTo(0, 115));
  await settled(page);
  assert.ok(low - cardAt(await screenshot(views.nth(1))).y > 0.004);

  await page.evaluate(() => scrollTo(0, 2600));
  await canvases(0);
  const before = await draws(page);
  await page.evaluate(() => scrollBy(0, 50));
  await settled(page);
  assert.equal(await draws(page), before);
  await page.evaluate(() => scrollTo(0, 0));
  await canvases(3);
  await eventually(async () => cardAt(await screenshot(views.first())));
});

test("a poster shows until the scene comes, and a scene that cannot be read says why", async (t) => {
  const { address, release } = await site(t, `<oriel-view src="card.glb" poster="poster.png"></oriel-view>`);
  const page = await open(t, address, small);
  await set(page, { src: "slow.glb" });
  await page.locator("img").waitFor();
  release();
  await page.locator("img").waitFor({ state: "hidden" });
  for (const [src, cause] of Object.entries({ "newer.glb": "needs a newer player", "cut.glb": "is cut short", "poster.png": "is not a GLB" })) {
    await set(page, { src });
    await page.getByRole("status").getByText(cause).waitFor();
    assert.ok(await page.locator("img").isVisible());
  }
});
