// The page against the program's own renders, and its files against the glTF standard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { validateBytes } from "gltf-validator";

import { open, set, settled } from "./browser.js";
import { centreOf, cropOf, exportOf, nativeRender, psnr, room, samplePhoto } from "./support.js";

const wide = { viewport: { width: 480, height: 270 } };

/** The middle of the owl's irises, which are all that is orange in the rows above its beak. */
function pupils({ width, data }, rows = 102) {
  return centreOf({ width, height: rows, data }, (red, green, blue) => red - blue > 150 && green > 130);
}

async function assertMatches(t, page, attributes, native) {
  await set(page, attributes);
  const found = psnr(await settled(page), native);
  t.diagnostic(`${Object.values(attributes).join(" ")}: ${found.toFixed(1)} dB`);
  assert.ok(found >= 32, `${found} dB`);
}

test("a photo matches the native render", async (t) => {
  const photo = samplePhoto();
  const page = await open(t, exportOf(".html", ...photo), wide);
  for (const eye of ["0.12,0.04,0.55", "-0.08,-0.03,0.45"])
    await assertMatches(t, page, { eye }, nativeRender(...photo, "--screen", "0.5x0.28125", "--eye", eye));
});

test("a panorama matches the native render", async (t) => {
  const page = await open(t, exportOf(".html", ...room), wide);
  for (const [eye, look] of [
    ["0.15,0.05,0", "0,-10"],
    ["-0.1,0,0.1", "170,-50"],
  ])
    await assertMatches(t, page, { eye, look }, nativeRender(...room, "--size", "480x270", "--eye", eye, "--look", look));
});

test("a character's eyes follow the viewer as they do natively", async (t) => {
  const owl = ["builtin:watcher", "--place", "bust", "--background", "ffffff", "--blink", "off"];
  const page = await open(t, exportOf(".html", ...owl, "--viewpoint", "pointer"), wide);
  const eye = "-0.25,0.15,0.55";
  await set(page, { eye });
  const found = pupils(await settled(page));
  const [following, staring] = ["viewer", "off"].map((gaze) => {
    const { x, y } = pupils(nativeRender(...owl, "--size", "480x270", "--screen", "0.5x0.28125", "--eye", eye, "--gaze", gaze));
    return Math.hypot(x - found.x, y - found.y);
  });
  assert.ok(following < staring / 4, `${following} from eyes that follow, and ${staring} from eyes that stare`);
});

test("a character's eyes follow the pointer with --gaze mouse", async (t) => {
  const owl = ["builtin:watcher", "--place", "bust", "--background", "ffffff", "--blink", "off", "--viewpoint", "tilt"];
  const page = await open(t, exportOf(".html", ...owl, "--gaze", "mouse"), wide);
  const pupilsWithPointerAt = async (x) => {
    await page.mouse.move(x, 90);
    return pupils(await settled(page), 120).x;
  };
  const [left, right] = [await pupilsWithPointerAt(20), await pupilsWithPointerAt(460)];
  assert.ok(right - left > 0.02, `${left} and ${right}`);
});

test("a portrait's eyes follow the viewer or the pointer as they do natively", async (t) => {
  const face = ["face.png", "--zoom", "1"];
  const page = await open(t, exportOf(".html", ...face, "--gaze", "mouse", "--viewpoint", "tilt"), { viewport: { width: 320, height: 240 } });
  const eyes = (picture) => cropOf(picture, 112, 112, 96, 16);
  const native = (gaze) => eyes(nativeRender(...face, "--screen", "0.5x0.375", "--backend", "cpu", `--gaze=${gaze}`));
  const asTaken = native("0,0,0.55");
  const assertLooksAt = async (target) => {
    const found = eyes(await settled(page));
    const [following, staring] = [psnr(found, native(target)), psnr(found, asTaken)];
    assert.ok(following > 32 && following > staring + 6, `${following} dB from eyes that follow, and ${staring} from eyes that stare`);
  };
  assert.ok(psnr(eyes(await settled(page)), asTaken) > 32);
  await set(page, { eye: "0.2,0.05,0.55" });
  await assertLooksAt("0.2,0.05,0.55");
  await set(page, { eye: null });
  await page.mouse.move(80, 120);
  await assertLooksAt("-0.125,0,0.1875");
});

test("eyes that were marked by hand follow as they do natively", async (t) => {
  const cat = ["cat.png", "--zoom", "1", "--eye-marks", "0.306,0.35,0.37,0.29,0.447,0.42,0.385,0.475"];
  const page = await open(t, exportOf(".html", ...cat, "--viewpoint", "tilt"), { viewport: { width: 451, height: 300 } });
  const eye = (picture) => cropOf(picture, 145, 92, 50, 46);
  await set(page, { eye: "0.25,0.05,0.55" });
  const found = eye(await settled(page));
  const [following, staring] = ["0.25,0.05,0.55", "0,0,0.55"].map((gaze) =>
    psnr(found, eye(nativeRender(...cat, "--screen", "0.5x0.3326", "--backend", "cpu", "--gaze", gaze))),
  );
  assert.ok(following > 32 && following > staring + 6, `${following} dB from eyes that follow, and ${staring} from eyes that stare`);
});

test("a model that is placed by hand in its own light looks as it does natively", async (t) => {
  const lit = "lit.gltf --lights file --place as-is --background 000000 --scale 0.1 --turn 20,10,30 --offset 0.05,0,-0.1".split(" ");
  const page = await open(t, exportOf(".html", ...lit, "--viewpoint", "tilt"), { viewport: { width: 200, height: 200 } });
  const eye = "0,0,0.55";
  await assertMatches(t, page, { eye }, nativeRender(...lit, "--size", "200x200", "--screen", "0.5x0.5", "--eye", eye));
});

test("exports pass the Khronos validator", async () => {
  for (const input of [samplePhoto(), room, ["face.png", "--gaze", "viewer"], ["builtin:watcher"], ["builtin:box"], ["builtin:void"]]) {
    const { issues } = await validateBytes(readFileSync(exportOf(".glb", ...input)));
    const faults = issues.messages.filter(({ severity }) => severity <= 1);
    assert.deepEqual(faults, [], input[0]);
  }
});
