// The npm package, on a server and in frameworks.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

import { open, settled, small, until } from "./browser.js";
import { site, withPlayer } from "./site.js";
import { assertEyeMoved, checkout, folder, marks, playerPackage } from "./support.js";

const project = join(folder, "project");
mkdirSync(join(project, "node_modules"), { recursive: true });
symlinkSync(playerPackage, join(project, "node_modules/oriel-view"));

test("the player is at most 200 kB gzipped", (t) => {
  const { length } = gzipSync(readFileSync(join(playerPackage, "oriel-view.js")));
  t.diagnostic(`${length} bytes`);
  assert.ok(length <= 200_000);
});

test("a server can import the package, and TypeScript knows the element", () => {
  const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: "utf8" });
  assert.equal(node("--input-type=module", "-e", `import { OrielView } from "oriel-view"; console.log(typeof OrielView)`), "function\n");
  writeFileSync(
    join(project, "use.mts"),
    `import "oriel-view";
    const view = document.createElement("oriel-view");
    view.eye = [0, 0, view.viewingDistance];
    // @ts-expect-error
    view.anaglyph = "yes";`,
  );
  node(join(checkout, "web/node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "--skipLibCheck", "use.mts");
});

const frameworks = {
  React: `import { createElement } from "react"; import { createRoot } from "react-dom/client";
    const root = createRoot(document.querySelector("main"));
    window.show = (props) => root.render(createElement("oriel-view", { ...props, onload: heard }));`,
  Vue: `import { h, render } from "vue";
    window.show = (props) => render(h("oriel-view", { ...props, onLoad: heard }), document.querySelector("main"));`,
  Preact: `import { h, render } from "preact";
    window.show = (props) => render(h("oriel-view", { ...props, onload: heard }), document.querySelector("main"));`,
};

for (const [name, source] of Object.entries(frameworks)) {
  test(`${name} shows the element, changes it and hears it`, async (t) => {
    const { outputFiles } = buildSync({
      stdin: { contents: `import "oriel-view"; const heard = () => (window.heard = true); ${source}`, resolveDir: project },
      nodePaths: [join(checkout, "web/node_modules")],
      bundle: true,
      write: false,
    });
    const { address } = await site(`<main></main><script src="app.js"></script>`, { "app.js": outputFiles[0].text });
    const page = await open(t, address, { ...small, undrawn: true });
    const tag = { src: "card.glb", poster: "room.png", alt: "A card", viewpoint: "pointer drift" };
    const show = (props) => page.evaluate((given) => window.show(given), props);
    const view = page.locator("oriel-view");
    const picture = () => settled(page, view);

    await show({ ...tag, eye: "0,0,0.55" });
    await until(page, () => window.heard && window.draws > 0);
    const rest = marks(await picture());
    await show({ ...tag, eye: [0.15, 0, 0.55], anchored: true, ipd: 58 });
    await until(page, () => document.querySelector("[anchored][ipd='58']"));
    assertEyeMoved(rest, await picture(), { right: 1 });
    await show({ src: "card.glb" });
    await until(page, () => !document.querySelector("oriel-view").anchored);
    assertEyeMoved(rest, await picture(), {});
    assert.deepEqual(await view.evaluate(({ ipd, poster, viewpoint }) => [ipd, poster, viewpoint]), [64, "", "pointer tilt"]);
  });
}

test("every attribute is a typed property, even one that was set before the script ran", async (t) => {
  const early = `<script>document.querySelector("oriel-view").src = "card.glb"</script>`;
  const { address } = await site(`<oriel-view></oriel-view>${early}${withPlayer}`);
  const page = await open(t, address, small);
  // The attribute, its text, the property and its value, and the value for text that makes no sense.
  const table = [
    ["src", "card.glb", "src", `${address}card.glb`],
    ["poster", "room.png", "poster", `${address}room.png`],
    ["tracker", "web-tracker", "tracker", `${address}web-tracker`],
    ["alt", "A card", "alt", "A card"],
    ["fit", "contain", "fit", "contain", "cover"],
    ["subject", "0.5,0.2", "subject", [0.5, 0.2], null],
    ["viewpoint", "pointer scroll", "viewpoint", "pointer scroll", "pointer tilt"],
    ["viewer-eye", "left", "viewerEye", "left", "right"],
    ["ipd", "58", "ipd", 58, 64],
    ["camera-fov", "80", "cameraFov", 80, 60],
    ["screen-diagonal", "27", "screenDiagonal", 27, null],
    ["viewing-distance", "1.5", "viewingDistance", 1.5, 0.55],
    ["anaglyph", "", "anaglyph", true],
    ["anchored", "", "anchored", true],
    ["see-through", "", "seeThrough", true],
    ["look", "30,-10", "look", [30, -10], null],
    ["view-fov", "50", "viewFov", 50, null],
    ["eye", "0.1,0,0.5", "eye", [0.1, 0, 0.5], null],
  ];
  const view = page.locator("oriel-view");
  assert.equal(await view.getAttribute("src"), "card.glb");
  assert.deepEqual(await view.evaluate(({ constructor }) => constructor.observedAttributes.toSorted()), table.map(([name]) => name).sort());
  const found = await page.evaluate((rows) => rows.map(([attribute, text, property, value, ...nonsense]) => {
    const view = document.createElement("oriel-view");
    view[property] = typeof value === "string" ? text : value;
    const row = [attribute, view.getAttribute(attribute), property, view[property]];
    view.setAttribute(attribute, "mouse");
    return [...row, ...nonsense.map(() => view[property])];
  }), table);
  assert.deepEqual(found, table);
  assert.deepEqual(await view.evaluate((element) => Object.keys(element)), []);
});
