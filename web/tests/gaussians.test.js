// Gaussians in a page, against the program's own renders.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { validateBytes } from "gltf-validator";

import { eventually, open, set, settled, until } from "./browser.js";
import { site, withPlayer } from "./site.js";
import { exportOf, nativeRender, psnr } from "./support.js";

const viewport = { width: 320, height: 240 };
const cloud = ["cloud.ply", "--turn", "30", "--background", "304050"];

async function assertMatches(t, scene) {
  const page = await open(t, exportOf(".html", ...scene, "--viewpoint", "none"), { viewport, undrawn: true });
  await until(page, () => window.events.length > 0 && window.draws > 0);
  const eyes = ["0.12,0.04,0.55", "-0.1,-0.03,0.45"];
  const natives = eyes.map((eye) => nativeRender(...scene, "--size", "320x240", "--screen", "0.5x0.375", "--eye", eye));
  for (const [i, eye] of eyes.entries()) {
    await set(page, { eye });
    const drawn = await settled(page);
    const [same, other] = [psnr(drawn, natives[i]), psnr(drawn, natives[1 - i])];
    t.diagnostic(`${eye}: ${same.toFixed(1)} dB, and ${other.toFixed(1)} dB from the other eye`);
    assert.ok(same >= 30 && same > other + 8);
  }
}

test("a scene of Gaussians matches the native render", (t) => assertMatches(t, cloud));

test("Gaussians with a camera match the native render", (t) => assertMatches(t, ["sharp.ply", "--zoom", "1.3"]));

test("only Gaussians load their renderer, which works under a strict policy and after a lost context", async (t) => {
  const glb = readFileSync(exportOf(".glb", ...cloud));
  assert.deepEqual((await validateBytes(glb)).issues.messages.filter(({ severity }) => severity <= 1), []);
  assert.ok(!readFileSync(exportOf(".html", "card.png"), "utf8").includes("importmap"));
  const policy = { "content-security-policy": "default-src 'self'" };
  const { address, asked } = await site(`${withPlayer}<oriel-view src="card.glb" viewpoint="none"></oriel-view>`, { "cloud.glb": glb }, policy);
  const page = await open(t, address, { viewport });
  const card = await settled(page);
  assert.ok(!asked.includes("oriel-gaussians.js"));

  await set(page, { src: "cloud.glb" });
  await until(page, () => window.events.join() === "load,load");
  const first = await settled(page);
  assert.ok(asked.includes("oriel-gaussians.js") && psnr(first, card) < 20);

  await set(page, { eye: "0.2,0,0.55" });
  assert.ok(psnr(first, await settled(page)) < 30);
  await page.evaluate(() => window.instancing.getExtension("WEBGL_lose_context").loseContext());
  await set(page, { eye: null });
  await eventually(async () => {
    await set(page, { alt: "Drawn again" });
    assert.equal(psnr(first, await settled(page)), Infinity);
  });

  await set(page, { src: "card.glb" });
  await until(page, () => window.events.length === 3 && window.instancing.isContextLost());
});
