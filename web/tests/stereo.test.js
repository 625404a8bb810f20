import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { validateBytes } from "gltf-validator";

import { open, set, settled } from "./browser.js";
import { enterHeadset, plugInHeadset, seenInHeadset } from "./headset.js";
import { centreOf, exportOf, shareOf } from "./support.js";

const eyes = "eyes.png --projection equirect --input-stereo over-under --depth-kind distance --viewpoint none".split(" ");
const view = { viewport: { width: 200, height: 200 }, beforeLoad: plugInHeadset };

/** Each eye's card is 3 of 512 columns to its side. This is that in widths of a view of 90 degrees. */
const ownShift = Math.tan((2 * Math.PI * 3) / 512) / 2;

const cardShift = (picture, channel = 1) => centreOf(picture, (...colour) => colour[channel] > 160).x - 0.5;
const wallOf = (picture) => (shareOf(picture, (red, _, blue) => red > blue + 40) > 0.6 ? "left" : shareOf(picture, (red, _, blue) => blue > red + 40) > 0.6 && "right");

function assertNear(found, expected) {
  assert.ok(Math.abs(found - expected) < 0.004, `${found} is not ${expected}`);
}

test("a headset gives each eye its own half of a stereo panorama, and a page shows the left", async (t) => {
  const page = await open(t, exportOf(".html", ...eyes), view);
  await set(page, { eye: "0,0,0" });
  assert.equal(wallOf(await settled(page)), "left");
  await enterHeadset(page);
  // The disparity is the picture's own whichever way the head turns, and a lean adds parallax to both eyes.
  for (const [place, yawDeg, lean] of [[[0, 0, 0], 0, 0], [[0, 0, 0], 90, 0], [[0.04, 0, 0], 0, -0.02]]) {
    const [left, right] = await seenInHeadset(page, place, yawDeg);
    assert.deepEqual([wallOf(left), wallOf(right)], ["left", "right"]);
    assertNear(cardShift(left), lean + ownShift);
    assertNear(cardShift(right), lean - ownShift);
  }
  await page.getByRole("button", { name: "Enter VR" }).click();
  await page.getByRole("button").evaluate(({ style }) => (style.opacity = 0));
  assertNear(cardShift(await settled(page)), ownShift);
});

test("an anaglyph of a stereo panorama is made of its two halves", async (t) => {
  const page = await open(t, exportOf(".html", ...eyes), { viewport: view.viewport });
  await set(page, { eye: "0,0,0", anaglyph: "" });
  const picture = await settled(page);
  assert.ok(shareOf(picture, (red, _, blue) => red > 70 && blue > 70) > 0.99);
  assertNear(cardShift(picture, 0), ownShift);
  assertNear(cardShift(picture, 2), -ownShift);
});

test("with --mono a headset draws both eyes from the left half", async (t) => {
  const page = await open(t, exportOf(".html", ...eyes, "--mono"), view);
  await enterHeadset(page);
  const [left, right] = await seenInHeadset(page, [0, 0, 0], 0);
  assert.deepEqual([wallOf(left), wallOf(right)], ["left", "left"]);
  assertNear(cardShift(left) - cardShift(right), 0.063 / 2);
});

test("the right eye is a second scene of a valid GLB", async () => {
  const bytes = readFileSync(exportOf(".glb", ...eyes));
  assert.deepEqual((await validateBytes(bytes)).issues.messages.filter(({ severity }) => severity <= 1), []);
  const { scene, scenes } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
  assert.deepEqual([scene, scenes.length], [0, 2]);
});
