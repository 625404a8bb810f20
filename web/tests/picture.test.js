// The page against the program's own renders, and its files against the glTF standard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { validateBytes } from "gltf-validator";

import { centreOf, exportOf, nativeRender, open, psnr, room, samplePhoto, set, settled } from "./support.js";

const wide = { viewport: { width: 480, height: 270 } };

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
  const owl = ["builtin:watcher", "--place", "bust", "--background", "ffffff"];
  const page = await open(t, exportOf(".html", ...owl, "--viewpoint", "pointer"), { ...wide, reducedMotion: "reduce" });
  const eye = "-0.25,0.15,0.55";
  await set(page, { eye });
  // The middle of the irises, which are all that is orange in the rows above the beak.
  const isOrange = (red, green, blue) => red - blue > 150 && green > 130;
  const pupils = ({ width, data }) => centreOf({ width, height: 102, data }, isOrange);
  const found = pupils(await settled(page));
  const [following, staring] = ["viewer", "off"].map((gaze) => {
    const { x, y } = pupils(nativeRender(...owl, "--size", "480x270", "--screen", "0.5x0.28125", "--eye", eye, "--gaze", gaze));
    return Math.hypot(x - found.x, y - found.y);
  });
  assert.ok(following < staring / 4, `${following} from eyes that follow, and ${staring} from eyes that stare`);
});

test("exports pass the Khronos validator", async () => {
  for (const input of [samplePhoto(), room, ["builtin:watcher"], ["builtin:box"], ["builtin:void"]]) {
    const { issues } = await validateBytes(readFileSync(exportOf(".glb", ...input)));
    const faults = issues.messages.filter(({ severity }) => severity <= 1);
    assert.deepEqual(faults, [], input[0]);
  }
});
