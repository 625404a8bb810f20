// A GLB with a move, in a viewer that knows nothing of Oriel: three.js's own loader, materials and renderer.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { buildSync } from "esbuild";
import { validateBytes } from "gltf-validator";

import { open, screenshot, until } from "./browser.js";
import { site, withPlayer } from "./site.js";
import { checkout, exportOf, folder, nativeRender, psnr, samplePhoto } from "./support.js";

const viewer = `
import { AnimationMixer, WebGLRenderer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
const renderer = new WebGLRenderer({ canvas: document.querySelector("canvas"), preserveDrawingBuffer: true });
window.show = async (file, timeS) => {
  const { scene, cameras, animations } = await new GLTFLoader().loadAsync(file);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.setTime(timeS);
  renderer.render(scene, cameras[0]);
};`;

const keys = "time_s,x,z,yaw,roll,zoom\n0,0,0,0,0,1.2\n2,0.06,-0.1,-2,4,1.35\n";
const moves = {
  "circle.glb": ["--motion", "circle"],
  "dolly.glb": ["--motion", "dolly-zoom", "--focus-at", "0.3,0.6"],
  "keys.glb": ["--path", "keys.csv"],
  "window.glb": ["--motion", "circle", "--strength", "0.5"],
};

test("a plain glTF viewer shows the frames that the program renders", async (t) => {
  const [photo] = samplePhoto();
  writeFileSync(join(folder, "keys.csv"), keys);
  const { outputFiles } = buildSync({ stdin: { contents: viewer, resolveDir: join(checkout, "web") }, bundle: true, write: false });
  const { address, files } = await site(`<body style="margin: 0"><canvas width="480" height="270"></canvas><script src="app.js"></script>`, {
    "app.js": outputFiles[0].text,
  });
  const page = await open(t, address, { viewport: { width: 480, height: 270 }, undrawn: true });
  for (const [name, move] of Object.entries(moves)) {
    files[name] = readFileSync(exportOf(".glb", photo, ...move));
    const { issues } = await validateBytes(files[name]);
    assert.deepEqual(issues.messages.filter(({ severity }) => severity <= 1), [], name);
    // It lies between two keys.
    await page.evaluate((file) => window.show(file, 1.75), name);
    const drawn = await screenshot(page);
    const [same, earlier] = ["1.75", "1.25"].map((time) => psnr(drawn, nativeRender(photo, ...move, "--size", "480x270", "--time", time)));
    t.diagnostic(`${name}: ${same.toFixed(1)} dB, and ${earlier.toFixed(1)} dB from half a second before`);
    assert.ok(same >= 30 && same > earlier + 5, name);
  }
});

test("the player says that such a file is not for it", async (t) => {
  const glb = readFileSync(exportOf(".glb", "card.png", "--motion", "sway"));
  const { address } = await site(`${withPlayer}<oriel-view src="move.glb"></oriel-view>`, { "move.glb": glb });
  await until(await open(t, address, { undrawn: true }), () => window.events[0]?.includes("without --motion"));
});
