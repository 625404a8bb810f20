import assert from "node:assert/strict";
import { test } from "node:test";

import { desktop, emulate, emulating, eventually, holdDevice, open, phone, screenshot, set, settled, small, until } from "./browser.js";
import { assertEyeMoved, card, centreOf, exportOf, marks, stillCard } from "./support.js";

/** The right edge goes away, so the viewer is now to the screen's left. The view recentres, so this keeps turning. */
async function assertTiltMovesEye(page, turnDevice) {
  const rest = marks(await settled(page));
  let angle = 15;
  await eventually(async () => {
    await turnDevice(0, 40, Math.min((angle += 5), 85));
    assertEyeMoved(rest, await screenshot(page), { right: -1 });
  });
}

for (const [name, device, needs] of [
  ["desktop", desktop, {}],
  ["phone", phone, emulating],
]) {
  test(`${name}: the mouse moves the eye`, needs, async (t) => {
    const { width, height } = device.viewport;
    const page = await open(t, exportOf(".html", ...stillCard), device);
    const rest = marks(await settled(page));
    await page.mouse.move(width - 1, height / 2);
    assertEyeMoved(rest, await settled(page), { right: 1 });
    await page.mouse.move(0, 0);
    assertEyeMoved(rest, await settled(page), { right: -1, up: 1 });
  });
}

test("a tilt of a phone moves the eye", emulating, async (t) => {
  const page = await open(t, exportOf(".html", ...stillCard), phone);
  const turnDevice = (alpha, beta, gamma) => emulate(page, "DeviceOrientation.setDeviceOrientationOverride", { alpha, beta, gamma });
  await page.evaluate(() => addEventListener("deviceorientation", ({ beta }) => (window.held = beta !== null)));
  await turnDevice(0, 40, 0);
  await until(page, () => window.held);
  await assertTiltMovesEye(page, turnDevice);
});

test("a tilt goes the same way on an upright iPad, whose screen says that it is turned", async (t) => {
  const iPad = () => {
    Object.defineProperty(ScreenOrientation.prototype, "angle", { value: 90 });
    Object.defineProperty(window, "orientation", { value: 0 });
  };
  const page = await open(t, exportOf(".html", ...stillCard), { ...small, beforeLoad: iPad });
  await holdDevice(page, 0, 40, 0);
  await assertTiltMovesEye(page, (...angles) => holdDevice(page, ...angles));
});

test("a tap asks for the gyroscope where it is guarded, as on iOS", emulating, async (t) => {
  const guard = () => {
    window.asked = 0;
    DeviceOrientationEvent.requestPermission = () => Promise.reject(new Error(`refusal ${++window.asked}`));
  };
  const page = await open(t, exportOf(".html", ...stillCard), { ...phone, beforeLoad: guard });
  assert.equal(await page.evaluate(() => window.asked), 0);
  await page.touchscreen.tap(180, 320);
  await until(page, () => window.asked === 1);
});

test("with reduced motion, only keys and the pointer move the eye", emulating, async (t) => {
  const page = await open(t, exportOf(".html", ...card), { ...small, reducedMotion: "reduce" });
  await holdDevice(page, 0, 40, 0);
  const rest = marks(await settled(page));
  await holdDevice(page, 0, 40, 30);
  for (let i = 0; i < 4; ++i) await page.keyboard.press("ArrowUp");
  assertEyeMoved(rest, await settled(page), { up: 1 });
  await page.keyboard.press("Home");
  assertEyeMoved(rest, await settled(page), {});
});

test("an anaglyph shows the left eye in red", async (t) => {
  const page = await open(t, exportOf(".html", ...stillCard, "--anaglyph"));
  const both = await settled(page);
  for (const [x, channel] of [
    [-0.032, 0],
    [0.032, 1],
  ]) {
    await set(page, { anaglyph: null, eye: `${x},0,0.55` });
    const one = await settled(page);
    const centre = (picture) => centreOf(picture, (...colour) => colour[channel] > 140).x;
    assert.ok(Math.abs(centre(both) - centre(one)) < 0.001);
  }
});
