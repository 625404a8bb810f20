import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import {
  cameraClip,
  card,
  centreOf,
  desktop,
  devices,
  eventually,
  exportOf,
  folder,
  open,
  phone,
  program,
  psnr,
  room,
  run,
  screenshot,
  set,
  settled,
} from "./support.js";

const stillCard = [...card, "--viewpoint", "pointer,tilt"];

function marks(picture) {
  return { near: centreOf(picture, (red) => red > 140), far: centreOf(picture, (_, green) => green > 140) };
}

/** Through a window, what is behind the glass follows the eye, and what is before it goes the other way. */
function assertEyeMoved(rest, picture, { right = 0, up = 0 }) {
  const { near, far } = marks(picture);
  for (const [axis, way] of [
    ["x", right],
    ["y", -up],
  ]) {
    const moves = [far[axis] - rest.far[axis], rest.near[axis] - near[axis]];
    const fits = (move) => (way === 0 ? Math.abs(move) < 0.004 : way * move > 0.004);
    assert.ok(moves.every(fits), `along ${axis}, far moved by ${moves[0]} and near by ${-moves[1]}`);
  }
}

/** Their white text would count as both marks. */
function hideButtons(page) {
  return page.addStyleTag({ content: "oriel-view::part(controls) { opacity: 0 }" });
}

async function turnDevice(page, alpha, beta, gamma) {
  page.devTools ??= await page.context().newCDPSession(page);
  await page.devTools.send("DeviceOrientation.setDeviceOrientationOverride", { alpha, beta, gamma });
}

/** Resolves once the page has heard how the device is held. */
async function holdDevice(page, ...angles) {
  await page.evaluate(() => addEventListener("deviceorientation", ({ beta }) => (window.held = beta !== null)));
  await turnDevice(page, ...angles);
  await page.waitForFunction(() => window.held, null, { polling: 50 });
}

/** The address of `oriel export --serve`, which ends with the test. */
async function serve(t, ...args) {
  run(program, "--version");
  const server = spawn(program, ["export", ...args, "--serve"], { cwd: folder });
  t.after(async () => {
    server.kill("SIGINT");
    if (server.exitCode === null) await once(server, "exit");
  });
  for await (const line of createInterface(server.stderr)) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(line) ?? [];
    if (address) return address;
  }
  assert.fail("no address was printed");
}

for (const [name, device] of devices) {
  const { width, height } = device.viewport;

  test(`${name}: the mouse moves the eye`, async (t) => {
    const page = await open(t, exportOf(".html", ...stillCard), device);
    const rest = marks(await settled(page));
    await page.mouse.move(width - 1, height / 2);
    assertEyeMoved(rest, await settled(page), { right: 1 });
    await page.mouse.move(0, 0);
    assertEyeMoved(rest, await settled(page), { right: -1, up: 1 });
  });

  test(`${name}: a tilt moves the eye`, async (t) => {
    const page = await open(t, exportOf(".html", ...stillCard), device);
    await holdDevice(page, 0, 40, 0);
    const rest = marks(await settled(page));
    // The right edge goes away, so the viewer is now to the screen's left. The view recentres, so keep turning.
    let angle = 15;
    await eventually(async () => {
      await turnDevice(page, 0, 40, Math.min((angle += 5), 85));
      assertEyeMoved(rest, await screenshot(page), { right: -1 });
    });
  });

  test(`${name}: a head before the camera moves the eye`, async (t) => {
    const address = await serve(t, ...stillCard, "--viewer-eye", "centre", "--tracking", "-o", name);
    copyFileSync(join(folder, `${name}.y4m`), cameraClip);
    const page = await open(t, address, { ...device, permissions: ["camera"] });
    await hideButtons(page);
    const rest = marks(await settled(page));
    // A key, since a click would move the pointer too.
    await page.getByRole("button", { name: "Follow my head" }).press("Enter");
    const way = name === "desktop" ? { right: 1, up: -1 } : { right: -1, up: -1 };
    await eventually(async () => assertEyeMoved(rest, await screenshot(page), way));
  });
}

test("a refused camera is explained, and touch still works", async (t) => {
  const page = await open(t, await serve(t, ...stillCard, "--tracking", "-o", "refused"), { ...phone, permissions: [] });
  await hideButtons(page);
  const rest = marks(await settled(page));
  await page.getByRole("button", { name: "Follow my head" }).tap();
  await page.getByRole("status").getByText("not available").waitFor();
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 180, y: 320 }] });
  await devTools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 350, y: 320 }] });
  await eventually(async () => assertEyeMoved(rest, await screenshot(page), { right: 1 }));
});

test("a tap asks for the gyroscope where it is guarded, as on iOS", async (t) => {
  const guard = () => {
    window.asked = 0;
    DeviceOrientationEvent.requestPermission = () => Promise.reject(new Error(`refusal ${++window.asked}`));
  };
  const page = await open(t, exportOf(".html", ...stillCard), phone, guard);
  assert.equal(await page.evaluate(() => window.asked), 0);
  await page.touchscreen.tap(180, 320);
  await page.waitForFunction(() => window.asked === 1);
});

test("keys move the eye, and with reduced motion nothing else does", async (t) => {
  const page = await open(t, exportOf(".html", ...card), { ...desktop, reducedMotion: "reduce" });
  await holdDevice(page, 0, 40, 0);
  const rest = marks(await settled(page));
  await turnDevice(page, 0, 40, 30);
  for (const key of ["Tab", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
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

test("a panorama turns with a drag, with keys, and when anchored with the device", async (t) => {
  const page = await open(t, exportOf(".html", ...room, "--viewpoint", "pointer,tilt"), { viewport: { width: 360, height: 240 } });
  const assertLooks = async (look) => {
    const found = await settled(page);
    await page.locator("[role=img]").press("Home");
    await set(page, { look, anchored: null, viewpoint: "pointer" });
    assert.ok(psnr(found, await settled(page)) > 35, look);
    await set(page, { look: null });
  };
  // 90 px at a focal length of 180 px, at the middle of the view.
  await page.mouse.move(270, 120);
  await page.mouse.down();
  await page.mouse.move(180, 120);
  await page.mouse.up();
  await assertLooks("28.648,0");
  await page.keyboard.press("ArrowUp");
  await assertLooks("0,10");

  await set(page, { anchored: "", viewpoint: "tilt" });
  await holdDevice(page, 100, 90, 0);
  await turnDevice(page, 130, 70, 0);
  await page.evaluate(() => new Promise((heard) => setTimeout(heard, 500)));
  await assertLooks("-30,-20");
});
