import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { emulating, holdDevice, open, screenshot, set, settled, touch } from "./browser.js";
import { site, withPlayer } from "./site.js";
import { exportOf, psnr, room, shareOf } from "./support.js";

const view = { viewport: { width: 360, height: 240 } };
const roomPage = () => exportOf(".html", ...room, "--viewpoint", "pointer,tilt");
const fovOf = (zoom) => String((360 / Math.PI) * Math.atan(1 / zoom));

/** Holds the view against the one that those attributes give, and goes back to the first view. */
async function assertShows(page, attributes) {
  await set(page, { eye: "0,0,0" });
  const found = await settled(page);
  await page.keyboard.press("Home");
  await set(page, { ...attributes, anchored: null });
  assert.ok(psnr(found, await settled(page)) > 35, JSON.stringify(attributes));
  await set(page, { look: null, "view-fov": null });
}

async function openRoom(t, options = view) {
  const page = await open(t, roomPage(), options);
  await page.keyboard.press("Tab"); // So that every picture has the same ring.
  return page;
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

test("a panorama turns with a drag and with keys, and zooms with the wheel", async (t) => {
  const page = await openRoom(t);
  const cursor = () => page.getByRole("img").evaluate((picture) => getComputedStyle(picture).cursor);
  await page.mouse.move(270, 120);
  await page.mouse.down();
  assert.equal(await cursor(), "grabbing");
  // 90 px at a focal length of 180 px, at the middle of the view.
  await page.mouse.move(180, 120);
  await page.mouse.up();
  await page.keyboard.press("ArrowUp");
  assert.equal(await cursor(), "grab");
  await assertShows(page, { look: "28.648,10" });
  await page.mouse.wheel(0, -200);
  await assertShows(page, { "view-fov": fovOf(2 ** 0.4) });
});

test("a pinch zooms a panorama and does not turn it", emulating, async (t) => {
  const page = await openRoom(t, { ...view, hasTouch: true, isMobile: true });
  await touch(page, "touchStart", [140, 100]);
  await touch(page, "touchStart", [140, 100], [220, 140]);
  for (const out of [10, 20, 30, 40]) await touch(page, "touchMove", [140 - out, 100 - out / 2], [220 + out, 140 + out / 2]);
  await touch(page, "touchEnd");
  await page.keyboard.press("Shift");
  await assertShows(page, { "view-fov": fovOf(2) });
});

test("a panorama looks the way that the device turns, and when anchored keeps the room's horizon", async (t) => {
  const page = await openRoom(t);
  await holdDevice(page, 100, 60, 0);
  await holdDevice(page, 70, 60, 0);
  await holdDevice(page, 70, 75, 0);
  await assertShows(page, { look: "30,15" });

  await set(page, { anchored: "" });
  await page.evaluate(() => (window.orientation = 360)); // A turn of the picture on the screen makes a new rest.
  await holdDevice(page, 100, 90, 0);
  await holdDevice(page, 130, 70, 0);
  await assertShows(page, { look: "-30,-20" });
});

test("the wheel scrolls a page past a panorama until that is clicked", async (t) => {
  const body = `${withPlayer}<oriel-view src="room.glb" eye="0,0,0"></oriel-view><p style="height: 900px">`;
  const page = await open(t, (await site(body, { "room.glb": readFileSync(exportOf(".glb", ...room)) })).address, view);
  const isTaken = () =>
    page.getByRole("img").evaluate((picture) => !picture.dispatchEvent(new WheelEvent("wheel", { deltaY: -100, bubbles: true, composed: true, cancelable: true })));
  assert.equal(await isTaken(), false);
  await page.mouse.click(180, 100);
  assert.equal(await isTaken(), true);
});

for (const [name, width, height, ...options] of [
  ["an upright page", 180, 390],
  ["a wide page that starts past its edge", 390, 150, "--look", "120,40"],
]) {
  test(`a partial panorama fills ${name}, starts as its poster and cannot be left`, async (t) => {
    const part = ["part.jpg", "--depth-kind", "distance", "--viewpoint", "pointer", ...options];
    const page = await open(t, exportOf(".html", ...part), { viewport: { width, height } });
    const first = await settled(page);
    const element = page.locator("oriel-view");
    await element.evaluate(({ style }) => (style.opacity = 0));
    const match = psnr(first, await screenshot(page));
    assert.ok(match > 30, `${match} dB from the poster`);
    await element.evaluate(({ style }) => (style.opacity = 1));

    const assertFilled = async () => assert.equal(shareOf(await settled(page), (...colour) => Math.max(...colour) < 60), 0);
    await assertFilled();
    const corners = [[1, 1], [width - 2, height - 2]];
    for (const [from, to] of [corners, corners.toReversed()]) {
      for (let i = 0; i < 6; ++i) await drag(page, from, to);
      await assertFilled();
      for (let i = 0; i < 3; ++i) await page.mouse.wheel(0, 250);
      await assertFilled();
    }
    assert.ok(psnr(first, await settled(page)) < 25, "the view has moved");
    // Only a view that is anchored in the room can leave it, and that sees black and not the poster.
    await set(page, { anchored: "", viewpoint: "tilt" });
    await holdDevice(page, 0, 175, 0);
    assert.ok(shareOf(await settled(page), (...colour) => Math.max(...colour) < 5) > 0.9);
  });
}
