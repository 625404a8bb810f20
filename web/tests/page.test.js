// Pages from `oriel export`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { emulate, emulating, eventually, open, phone, screenshot, set, settled, skipTime, small } from "./browser.js";
import { held, site, withPlayer } from "./site.js";
import { assertEyeMoved, card, centreOf, cropOf, exportOf, marks, psnr, shareOf, stillCard } from "./support.js";

const draws = (page) => page.evaluate(() => window.draws);

test("a page drifts at first, and later draws nothing", async (t) => {
  const page = await open(t, exportOf(".html", ...card), small);
  const first = marks(await screenshot(page)).near;
  await eventually(async () => assert.ok(Math.abs(marks(await screenshot(page)).near.x - first.x) > 0.004));
  await skipTime(page, 60);
  await settled(page);
  const before = await draws(page);
  await sleep(500);
  assert.equal(await draws(page), before);
});

test("keys work before any click, and drift leaves alone a view that keys or a pointer hold", async (t) => {
  const page = await open(t, exportOf(".html", ...card), small);
  await page.mouse.move(200, 150);
  const rest = marks(await settled(page));
  const assertHeld = async (way) => {
    await skipTime(page, 8);
    await set(page, { alt: "Drawn again" });
    assertEyeMoved(rest, await settled(page), way);
  };
  await page.mouse.move(399, 150);
  await assertHeld({ right: 1 });
  await set(page, { viewpoint: "drift" });
  for (let i = 0; i < 4; ++i) await page.keyboard.press("ArrowUp");
  await assertHeld({ up: 1 });
  await set(page, { viewpoint: "none" });
  await page.keyboard.press("Home");
  assertEyeMoved(rest, await settled(page), {});
});

test("a page shows all of a photo, and hides its borders only when it covers", async (t) => {
  const page = await open(t, exportOf(".html", "rim.png", "--viewpoint", "pointer"), small);
  const isYellow = (red, green, blue) => red > 140 && green > 140 && blue < 100;
  // The square photo spans 50 to 350, and its rim is 7 pixels wide.
  const whole = await settled(page);
  for (const side of [[51, 0, 4, 300], [345, 0, 4, 300], [50, 1, 300, 4], [50, 295, 300, 4]])
    assert.ok(shareOf(cropOf(whole, ...side), isYellow) > 0.95, String(side));
  assert.equal(shareOf(cropOf(whole, 0, 0, 49, 300), (...colour) => Math.max(...colour) > 10), 0);
  await set(page, { fit: "cover" });
  assert.equal(shareOf(await settled(page), (red, green, blue) => isYellow(red, green, blue) || red + green + blue < 50), 0);
});

test("a tall portrait keeps its head in a wide page and in its poster, unless another subject is named", async (t) => {
  const isSkin = (red, _, blue) => red > 120 && red - blue > 30;
  const assertHasHead = (picture) => {
    assert.ok(Math.abs(centreOf(picture, isSkin).y - 0.5) < 0.25);
    for (const row of [0, 299]) assert.equal(shareOf(cropOf(picture, 0, row, 400, 1), isSkin), 0);
  };
  const page = await open(t, exportOf(".html", "tall.png", "--fit", "cover", "--viewpoint", "none"), small);
  const drawn = await settled(page);
  assertHasHead(drawn);
  await set(page, { subject: "0.5,0.9" });
  assert.equal(shareOf(await settled(page), isSkin), 0);
  await set(page, { hidden: "" });
  const match = psnr(drawn, await screenshot(page));
  assert.ok(match > 25, `${match} dB from the poster`);

  // In a page of one's own, the poster moves as soon as the start of the scene has come.
  const glb = readFileSync(exportOf(".glb", "tall.png"));
  const body = `<body style="margin: 0">${withPlayer}<oriel-view src="tall.glb" poster="tall.png" style="aspect-ratio: 4/3"></oriel-view>`;
  const own = await open(t, (await site(body, { "tall.glb": held(glb, glb.length - 100) })).address, { ...small, undrawn: true });
  await eventually(async () => assertHasHead(await screenshot(own)));
});

test("the pointer leans the view fully at the edge of the picture, and not of the window", async (t) => {
  const page = await open(t, exportOf(".html", ...stillCard), { viewport: { width: 600, height: 200 } });
  await set(page, { fit: "contain" });
  await page.mouse.move(400, 100);
  const leaning = await settled(page);
  await set(page, { eye: "0.15,0,0.55" });
  assert.ok(psnr(leaning, await settled(page)) > 45);
});

test("markup in a title or in alt text stays text", async (t) => {
  const text = `</title><b>Tom & "Jerry's"</b> <!-- é`;
  const page = await open(t, exportOf(".html", ...stillCard, "--title", text), small);
  assert.equal(await page.title(), text);
  assert.equal(await page.getByRole("img", { name: text, exact: true }).count(), 1);
  assert.equal(await page.locator("b").count(), 0);
});

test("the picture is as sharp as the screen, and comes back after a lost context", async (t) => {
  const page = await open(t, exportOf(".html", ...stillCard), { ...small, deviceScaleFactor: 2 });
  await set(page, { eye: "0.1,0,0.55" });
  const before = await settled(page);
  const canvas = page.locator("canvas");
  assert.equal(await canvas.evaluate(({ width }) => width), 800);
  await page.evaluate(() => (window.loser = [...window.contexts][0].getExtension("WEBGL_lose_context")).loseContext());
  await canvas.waitFor({ state: "hidden" });
  assert.ok(Math.abs(marks(await settled(page)).near.x - 0.5) < 0.004, "the poster stands in");
  await page.evaluate(() => window.loser.restoreContext());
  await canvas.waitFor();
  assert.equal(psnr(before, await settled(page)), Infinity);
});

test("buttons keep out of a phone's notch and home bar", emulating, async (t) => {
  const page = await open(t, exportOf(".html", ...stillCard), phone);
  await set(page, { tracker: "oriel-tracker" });
  await emulate(page, "Emulation.setSafeAreaInsetsOverride", { insets: { right: 47, bottom: 34 } });
  const { x, y, width, height } = await page.getByRole("button").boundingBox();
  assert.deepEqual([x + width, y + height].map(Math.round), [360 - 47, 640 - 34]);
});
