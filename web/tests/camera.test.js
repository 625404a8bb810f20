// The front camera and its tracker, and the rear camera.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { cameraClip, desktop, emulating, eventually, open, phone, screenshot, set, settled, small, touch, until } from "./browser.js";
import { held, site, withPlayer } from "./site.js";
import { assertEyeMoved, exportOf, folder, marks, program, run, stillCard } from "./support.js";

const data = "web-tracker/face_mesh_solution_packed_assets.data";
const tracked = `<oriel-view src="card.glb" tracker="web-tracker" style="width: 300px"></oriel-view>`;
const allowed = { ...small, permissions: ["camera"] };

function film(name) {
  run(program, "--version");
  copyFileSync(join(folder, `${name}.y4m`), cameraClip);
}

function assertCameras(page, count) {
  return eventually(async () => assert.equal(await page.evaluate(() => window.cameras.filter(({ readyState }) => readyState === "live").length), count));
}

/** Their white text would count as both marks. */
function hideButtons(page) {
  return page.addStyleTag({ content: "oriel-view::part(controls) { filter: brightness(0) }" });
}

/** The address of `oriel export --serve`, which ends with the test. */
async function serve(t, ...args) {
  const server = spawn(program, ["export", ...args, "--serve"], { cwd: folder });
  t.after(async () => {
    server.kill("SIGINT");
    if (server.exitCode === null) await once(server, "exit");
  });
  for await (const line of createInterface(server.stderr)) {
    const [address] = /http:\/\/127\.0\.0\.1:\d+\/\S*/.exec(line) ?? [];
    if (address) return address;
  }
  assert.fail("no address was printed");
}

for (const [name, device] of Object.entries({ desktop, phone })) {
  test(`${name}: a head before the camera moves the eye`, emulating, async (t) => {
    film(name);
    const address = await serve(t, ...stillCard, "--viewer-eye", "centre", "--tracking", "-o", name);
    const page = await open(t, address, { ...device, permissions: ["camera"] });
    await hideButtons(page);
    const rest = marks(await settled(page));
    // A key, since a click would move the pointer too.
    await page.getByRole("button", { name: "Follow my head" }).press("Enter");
    const way = name === "desktop" ? { right: 1, up: -1 } : { right: -1, up: -1 };
    await eventually(async () => assertEyeMoved(rest, await screenshot(page), way));
  });
}

test("a refused camera is explained, and touch still works", emulating, async (t) => {
  film("phone");
  const page = await open(t, await serve(t, ...stillCard, "--tracking", "-o", "refused"), { ...phone, permissions: [] });
  await hideButtons(page);
  const rest = marks(await settled(page));
  await page.getByRole("button", { name: "Follow my head" }).tap();
  await page.getByRole("status").getByText("not available").waitFor();
  await touch(page, "touchStart", [180, 320]);
  await touch(page, "touchMove", [350, 320]);
  await eventually(async () => assertEyeMoved(rest, await screenshot(page), { right: 1 }));
});

test("a camera never runs without its button in sight", async (t) => {
  film("desktop");
  const files = { [data]: held(Buffer.alloc(0)), "bad.glb": "no scene", "box.glb": readFileSync(exportOf(".glb", "builtin:void")) };
  const page = await open(t, (await site(`${withPlayer}${tracked}<p style="height: 900px">`, files)).address, allowed);
  const inPage = (act) => () => page.evaluate(act);
  const ways = [
    [() => set(page, { src: "bad.glb" }), () => set(page, { src: "card.glb" })],
    [() => set(page, { tracker: null }), () => set(page, { tracker: "web-tracker" })],
    [inPage(() => scrollTo(0, 180)), inPage(() => scrollTo(0, 0))],
    [inPage(() => (window.view = document.querySelector("oriel-view")).remove()), inPage(() => document.body.prepend(window.view))],
    ...["::part(controls) { display: none }", "body { visibility: hidden }", "body { opacity: 0 }", "p { position: fixed; inset: 0 }"].map((content) => [
      () => page.addStyleTag({ content }),
      inPage(() => document.querySelector("style").remove()),
    ]),
  ];
  const press = async (name) => {
    await page.getByRole("button", { name, pressed: false }).click();
    await assertCameras(page, 1);
  };
  for (const [hide, restore] of ways) {
    await press("Follow my head");
    await hide();
    await assertCameras(page, 0);
    await restore();
  }
  await set(page, { src: "box.glb", "see-through": "" });
  await press("See through");
  await page.locator("video").waitFor();
  await set(page, { src: "card.glb" });
  await assertCameras(page, 0);
});

test("the tracker says that it is loading, survives a failed or cancelled download, serves two views and notices a camera that ends", async (t) => {
  film("desktop");
  const { address, files, asked } = await site(withPlayer + tracked.replace("300px", "200px").repeat(2), { [data]: 503 });
  const page = await open(t, address, { ...allowed, expected: /503/ });
  const [first, second] = [0, 1].map((index) => page.locator("oriel-view").nth(index));
  const button = (view, state) => view.locator(`button:not([hidden])${state}`);
  const [off, on] = ["[aria-pressed=false]", "[aria-pressed=true][aria-busy=false]"];
  const press = (view) => view.getByRole("button").dispatchEvent("click");

  await press(first);
  await first.getByRole("status").getByText("the tracker's files could not be loaded").waitFor();
  await button(first, off).waitFor();
  await assertCameras(page, 0);

  files[data] = held(Buffer.alloc(0));
  await press(first);
  await first.getByRole("status").getByText("10 MB").waitFor();
  await eventually(() => assert.equal(asked.filter((name) => name === data).length, 2));
  await press(first);
  await assertCameras(page, 0);
  assert.equal(await first.getByRole("status").textContent(), "");

  delete files[data];
  for (const view of [first, second]) await press(view);
  for (const view of [first, second]) await button(view, on).waitFor();
  await assertCameras(page, 1);
  assert.equal(await first.getByRole("status").textContent(), "");
  await press(first);
  await button(first, off).waitFor();
  await button(second, on).waitFor();
  await assertCameras(page, 1);

  await page.evaluate(() => window.cameras.at(-1).endedListener());
  await button(second, off).waitFor();
  await until(page, () => window.events.at(-1).endsWith("the camera has stopped"));
  await assertCameras(page, 0);
  assert.equal(await page.locator("iframe").count(), 0);
});

test("a policy that forbids the tracker is named", async (t) => {
  film("desktop");
  const { address } = await site(withPlayer + tracked, {}, { "content-security-policy": "script-src 'self'" });
  const page = await open(t, address, { ...allowed, expected: /Content.Security.Policy|CSP/ });
  await page.getByRole("button").click();
  await page.getByRole("status").getByText("Content Security Policy").waitFor();
  await assertCameras(page, 0);
});
