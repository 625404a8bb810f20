// How the element behaves as a part of someone's page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { eventually, open, screenshot, set, settled, small, until } from "./browser.js";
import { cardGlb, held, site, withPlayer } from "./site.js";
import { assertEyeMoved, centreOf, cropOf, exportOf, marks, playerPackage, psnr, shareOf } from "./support.js";

const flush = `<style>body { margin: 0 }</style>`;
const isRed = (red, green) => red > 140 && green < 80;
const events = (page) => page.evaluate(() => window.events);

function zeroed(glb, from, to) {
  return Buffer.from(glb).fill(0, Math.floor(from), Math.floor(to));
}

test("it works under a strict Content Security Policy", async (t) => {
  const files = { "owl.glb": readFileSync(exportOf(".glb", "builtin:watcher", "--eye-kind", "painted")) };
  const policy = { "content-security-policy": "default-src 'self'; require-trusted-types-for 'script'" };
  const body = `${withPlayer}<oriel-view src="card.glb"></oriel-view><oriel-view src="owl.glb"></oriel-view>`;
  const screenshotStyle = /sha256-YjaKGiklmzC6/; // Playwright adds `body {}` to take one in Firefox.
  const page = await open(t, (await site(body, files, policy)).address, { ...small, expected: screenshotStyle });
  await until(page, () => window.events.length === 2);
  assert.deepEqual(await events(page), ["load", "load"]);
  assert.ok(Math.abs(marks(await settled(page, page.locator("oriel-view").first())).near.x - 0.5) < 0.01);
});

test("a poster shows until the scene comes, and stays when the scene cannot be read", async (t) => {
  const glb = cardGlb();
  const binary = 28 + glb.readUInt32LE(12);
  const { images, bufferViews } = JSON.parse(glb.subarray(20, binary - 8));
  const { byteOffset, byteLength } = bufferViews[images[0].bufferView];
  const edited = (from, to) => Buffer.from(glb.toString("latin1").replace(from, to), "latin1");
  const withoutSum = edited('"adler32"', '"adler00"'); // As the first release wrote it.
  const faults = [
    ["needs a newer player", edited('"version":1', '"version":9')],
    ["is cut short", glb.subarray(0, 100)],
    ["is cut short", glb.subarray(0, -8)],
    ["is not a GLB", "<html>Not found"],
    ["is damaged", zeroed(glb, glb.length / 2, glb.length)],
    ["is damaged", zeroed(glb, binary + byteOffset + byteLength / 2, binary + byteOffset + byteLength)],
    ["is damaged", zeroed(withoutSum, (binary + glb.length) / 2, glb.length)],
    ["is damaged", zeroed(withoutSum, binary + byteOffset, binary + byteOffset + byteLength)],
  ];
  const slow = held(withoutSum);
  const files = { "slow.glb": slow, ...Object.fromEntries(faults.map(([, file], index) => [`${index}.glb`, file])) };
  const { address } = await site(`${withPlayer}<oriel-view src="slow.glb" poster="room.png"></oriel-view>`, files);
  const page = await open(t, address, { ...small, undrawn: true });
  await page.locator("img").waitFor();
  slow.release();
  await page.locator("img").waitFor({ state: "hidden" });
  for (const [index, [cause]] of faults.entries()) {
    await set(page, { src: `${index}.glb` });
    await eventually(async () => assert.equal((await events(page)).length, index + 2));
    assert.match((await events(page)).at(-1), new RegExp(cause));
    assert.match(await page.getByRole("status").textContent(), new RegExp(cause));
    assert.ok(await page.locator("img").isVisible());
  }
  await set(page, { poster: "" });
  assert.ok(!(await page.locator("img").isVisible()));
});

test("a message goes away, and setting the same address tries again", async (t) => {
  const { address, files } = await site(`${withPlayer}<oriel-view src="busy.glb"></oriel-view>`, { "busy.glb": 503 });
  const hurry = () => {
    const later = window.setTimeout;
    window.setTimeout = (act, ms) => later(act, ms / 8);
  };
  const page = await open(t, address, { ...small, undrawn: true, expected: /503/, beforeLoad: hurry });
  await until(page, () => window.events.length === 1);
  await until(page, () => document.querySelector("oriel-view").shadowRoot.querySelector("p").textContent === "");
  files["busy.glb"] = cardGlb();
  await page.locator("oriel-view").evaluate((view) => (view.src = "busy.glb"));
  await until(page, () => window.draws > 0);
  assert.deepEqual(await events(page), ["The scene could not be loaded: the server answered 503", "load"]);
});

test("without WebGL the poster stays", async (t) => {
  const { address } = await site(`${withPlayer}<oriel-view src="card.glb" poster="card.png"></oriel-view>`);
  const page = await open(t, address, { ...small, undrawn: true, beforeLoad: () => (HTMLCanvasElement.prototype.getContext = () => null) });
  await until(page, () => window.events.length > 0);
  assert.match((await events(page)).join(), /^The scene.*no WebGL 2$/);
  await eventually(async () => centreOf(await screenshot(page), isRed));
});

test("twenty views on one screen all show, each its own view, from one context", async (t) => {
  const view = (_, i) => `<oriel-view src="card.glb" eye="${i % 2 ? 0.15 : 0},0,0.55" style="float: left; width: 100px; height: 100px"></oriel-view>`;
  const { address } = await site(flush + withPlayer + Array.from({ length: 20 }, view).join(""));
  const page = await open(t, address, { viewport: { width: 500, height: 400 } });
  await until(page, () => window.events.length === 20);
  const picture = await settled(page);
  const tile = (i) => cropOf(picture, 100 * (i % 5), 100 * Math.floor(i / 5), 100, 100);
  for (let i = 1; i < 20; ++i) assertEyeMoved(marks(tile(0)), tile(i), { right: i % 2 });
  assert.equal(await page.evaluate(() => window.contexts.size), 1);
});

test("a long page loads only what is near, draws only what is on screen, and frees the rest", async (t) => {
  const view = (_, i) => `<oriel-view src="card.glb?${i}" poster="card.png?${i}" viewpoint="scroll" style="height: 140px; width: 160px"></oriel-view>`;
  const { address, asked } = await site(`${flush}${withPlayer}${Array.from({ length: 20 }, view).join("")}<p style="height: 900px">`);
  const keepBitmaps = () => {
    const decode = window.createImageBitmap.bind(window);
    window.bitmaps = [];
    window.createImageBitmap = (...args) => decode(...args).then((bitmap) => (window.bitmaps.push(bitmap), bitmap));
  };
  const page = await open(t, address, { ...small, beforeLoad: keepBitmaps });
  await until(page, () => window.events.length === 4);
  const numbersAsked = (name) => asked.filter((each) => each.startsWith(name)).map((each) => Number(each.split("?")[1])).sort();
  assert.deepEqual([numbersAsked("card.glb"), numbersAsked("card.png")], [[0, 1, 2, 3], [0, 1, 2, 3]]);
  // What is low on the page is seen from above, so its near card sinks.
  const low = centreOf(cropOf(await settled(page), 0, 140, 160, 140), isRed).y;
  await page.evaluate(() => scrollTo(0, 140));
  assert.ok(low - centreOf(cropOf(await settled(page), 0, 0, 160, 140), isRed).y > 0.004);

  await page.evaluate(() => scrollTo(0, 3200));
  await until(page, () => window.bitmaps.every(({ width }) => width === 0) && [...window.contexts].every((gl) => gl.isContextLost()));
  assert.ok(await page.locator("canvas").evaluateAll((all) => all.every(({ width }) => width === 0)));
  const before = await page.evaluate(() => [window.draws, window.events.length]);
  await page.evaluate(() => scrollBy(0, 50));
  await settled(page);
  assert.equal(await page.evaluate(() => window.draws), before[0]);

  await page.evaluate(() => scrollTo(0, 0));
  await page.locator("canvas").first().waitFor();
  centreOf(cropOf(await settled(page), 0, 0, 160, 140), isRed);
  assert.equal(asked.filter((each) => each === "card.glb?0").length, 1);
  assert.equal((await events(page)).length, before[1]);
});

test("scrolling is heard in a shadow root, and through a slot", async (t) => {
  const view = `<oriel-view src="card.glb" viewpoint="scroll" style="width: 140px; height: 140px; margin: 150px 0"></oriel-view>`;
  const scroller = (inside, light) =>
    `<x-list style="float: left"><template shadowrootmode="open"><section style="width: 200px; height: 300px; overflow: auto">${inside}</section></template>${light}</x-list>`;
  const page = await open(t, (await site(flush + withPlayer + scroller(view, "") + scroller("<slot></slot>", view))).address, small);
  for (const index of [0, 1]) {
    await page.locator("canvas").nth(index).waitFor();
    const low = centreOf(cropOf(await settled(page), 200 * index, 150, 140, 140), isRed).y;
    await page.locator("section").nth(index).evaluate((section) => section.scrollTo(0, 140));
    assert.ok(low - centreOf(cropOf(await settled(page), 200 * index, 10, 140, 140), isRed).y > 0.004);
  }
});

test("a view that is scaled up as it opens is sharp, and follows every attribute at once", async (t) => {
  const { address } = await site(`${flush}${withPlayer}<oriel-view src="card.glb" style="height: 300px; width: 400px; scale: 0.2"></oriel-view>`);
  const page = await open(t, address, small);
  await settled(page);
  await page.locator("oriel-view").evaluate(({ style }) => (style.scale = 1));
  const rest = await settled(page);
  assert.equal(await page.locator("canvas").evaluate(({ width }) => width), 400);

  await set(page, { anaglyph: "", ipd: "20" });
  const narrow = marks(await settled(page)).far.x;
  await set(page, { ipd: "150" });
  assert.ok(marks(await settled(page)).far.x - narrow > 0.004);

  await set(page, { anaglyph: null, eye: "0,0,0", viewpoint: "mouse" });
  await page.mouse.move(399, 150);
  assertEyeMoved(marks(rest), await settled(page), { right: 1 });
  await set(page, { viewpoint: "none" });
  assertEyeMoved(marks(rest), await settled(page), {});
});

test("nothing shifts when the script arrives, and children lie over the picture and keep their keys", async (t) => {
  const script = held(readFileSync(join(playerPackage, "oriel-view.js")));
  const body = `${flush}<link rel="stylesheet" href="oriel-view.css"><script>onload = () => import("./late.js")</script>
    <oriel-view src="card.glb" viewpoint="none"><img slot="poster" src="card.png" alt="">
    <input style="width: 60px; height: 40px; border: 0; background: #0ff; outline: 0; caret-color: #0ff"></oriel-view><hr>`;
  const page = await open(t, (await site(body, { "late.js": script })).address, { ...small, undrawn: true });
  const boxes = () => page.evaluate(() => ["oriel-view", "input", "hr"].map((tag) => document.querySelector(tag).getBoundingClientRect().toJSON()));
  const [before, poster] = [await boxes(), await screenshot(page)];
  assert.equal(before[0].height, 225);
  script.release();
  await page.locator("img[slot]").waitFor({ state: "hidden" });
  assert.deepEqual(await boxes(), before);
  const drawn = await settled(page);
  assert.ok(psnr(poster, drawn) > 28);
  assert.ok(shareOf(drawn, (red, green, blue) => red < 20 && green > 240 && blue > 240) > 0.015);

  await page.locator("input").press("ArrowRight");
  assert.equal(psnr(drawn, await settled(page)), Infinity);
  await page.keyboard.press("Shift+Tab");
  const isWhite = (...colour) => Math.min(...colour) > 240;
  assert.ok(shareOf(cropOf(await settled(page), 100, 0, 200, 6), isWhite) > 0.3, "a ring shows the focus");
});
