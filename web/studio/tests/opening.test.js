// Getting a photo in, and finding the work again.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { eventually } from "../../tests/browser.js";
import { centreOf, checkout, program, psnr } from "../../tests/support.js";
import {
  astronaut,
  built,
  button,
  canvasOf,
  card,
  choose,
  deliver,
  desktop,
  file,
  frameAt,
  holds,
  isRed,
  localHost,
  open,
  pick,
  save,
  settle,
  staticHost,
  travel,
} from "./support.js";

/** The card is the subject, so it stays, and the wall slides behind it. */
async function assertCardStandsOut(page) {
  const { near, far } = travel(await frameAt(page, 37), await frameAt(page, 112));
  assert.ok(Math.abs(far - near) > 0.015 && Math.abs(near) < Math.abs(far), `near ${near}, far ${far}`);
}

test("the sample moves at once, and the first load is at most 1.5 MB", async (t) => {
  const host = await staticHost(t, { showsSample: true });
  const page = await open(t, host, { ...desktop, moves: true, serviceWorkers: "allow" });
  const first = await canvasOf(page);
  await eventually(async () => assert.ok(!first.data.equals((await canvasOf(page)).data)));
  await button(page, "Pause").click();
  await page.evaluate(() => navigator.serviceWorker.ready);
  const bytes = [...new Set(host.asked)].reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(built, name))).length,
    0,
  );
  assert.ok(bytes <= 1.5e6, `${bytes} bytes`);
  assert.ok(!host.asked.some((name) => /onnx|heif|threads/.test(name)));
  assert.ok(psnr(await frameAt(page, 37), await frameAt(page, 112)) < 25);
});

test("a photo can be dropped, pasted or picked, and a HEIC brings its own depth", async (t) => {
  const page = await open(t, await staticHost(t));
  const name = "<img src=x onerror=alert(1)>";
  await deliver(page, "drop", [
    [card[0], `${name}.png`],
    [card[1], `${name}_depth.png`],
  ]);
  await holds(page, 1);
  await assertCardStandsOut(page);
  await deliver(page, "paste", card);
  await holds(page, 2);
  await button(page, "Photos").click();
  assert.deepEqual(await page.locator(".shots strong").allTextContents(), [
    "_img src=x onerror=alert(1)_.png",
    "card.png",
  ]);

  // A map in which dark is near.
  execFileSync("ffmpeg", ["-v", "error", "-i", file(astronaut[1]), "-vf", "negate", file("dark.png")]);
  await deliver(page, "drop", [["dark.png", "card_depth.png"]]);
  await button(page, "Swap near and far").waitFor();

  await button(page, "Start a new project").click();
  await button(page, "Back to the last one").waitFor();
  await pick(page, "Add photos", ["phone.heic"]);
  await holds(page, 1);
  await assertCardStandsOut(page);
});

test("a file that cannot be used gets a plain message, and costs nothing", async (t) => {
  const page = await open(t, await staticHost(t));
  const before = await frameAt(page, 0);
  writeFileSync(file("notes.txt"), "no picture");
  for (const name of ["astronaut.jpg", "phone.heic"])
    writeFileSync(file(`cut-${name}`), readFileSync(file(name)).subarray(0, 300));
  for (const [names, message] of [
    [["notes.txt"], /“notes.txt” is not a photo/],
    [["cut-astronaut.jpg"], /“cut-astronaut.jpg” is damaged/],
    [["cut-phone.heic"], /“cut-phone.heic” is damaged/],
    [[["notes.txt", "song.mp3"]], /“song.mp3” is not music/],
    [[["notes.txt", "work.zip"]], /“work.zip” is damaged/],
    [["card.png", ["card.png", "card_depth.png"]], /“card_depth.png” is in colour/],
  ]) {
    await deliver(page, "drop", names);
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
  }
  assert.equal(await button(page, "Undo").getAttribute("aria-disabled"), "true");
  assert.equal(psnr(before, await frameAt(page, 0)), Infinity);
});

test("the model is fetched only when asked for, can be cancelled, and is kept", async (t) => {
  const page = await open(t, await staticHost(t), { ...desktop, expected: /^https:\/\/huggingface\.co\// });
  const asked = [];
  const headers = { "Access-Control-Allow-Origin": "*" };
  const answers = [
    (route) => route.fulfill({ status: 503, headers }),
    () => {},
    (route) => route.fulfill({ path: file("model.onnx"), headers }),
  ];
  await page.route("https://huggingface.co/**", (route) => answers[asked.push(route.request().url()) - 1](route));
  const [, megabytes] = /\(default\) +(\d+) MB/.exec(execFileSync(program, ["models"]));
  const download = button(page, `Download the model (${megabytes} MB)`);

  await deliver(page, "drop", ["card.png"]);
  await download.waitFor();
  assert.deepEqual(asked, []);
  await download.click();
  await page
    .getByRole("alert")
    .filter({ hasText: /could not be downloaded.*503/ })
    .waitFor();
  await pick(page, "Use an ONNX file", ["tone.wav"]);
  await page.getByRole("alert").filter({ hasText: "“tone.wav” could not be run" }).waitFor();
  await download.click();
  await page.getByRole("progressbar", { name: "Downloading the depth model" }).waitFor();
  await eventually(() => assert.equal(asked.length, 2));
  await button(page, "Cancel").click();
  await settle(page);

  await deliver(page, "drop", ["card.png"]);
  await download.click();
  await holds(page, 1);
  // This network takes what is reddest for what is nearest.
  await button(page, "Depth").click();
  await page.locator('.frame[aria-busy="false"]').waitFor();
  const nearest = centreOf(await canvasOf(page, "Depth"), (red, green) => red > 250 && green > 200);
  assert.ok(Math.abs(nearest.x - 170 / 480) < 0.03 && Math.abs(nearest.y - 0.5) < 0.03, JSON.stringify(nearest));

  await page.reload();
  await settle(page);
  await deliver(page, "drop", ["large.jpg"]);
  await holds(page, 2);
  assert.equal(asked.length, 3);
  const [, repository, revision] = /\.co\/(.+)\/resolve\/(\w+)/.exec(asked[0]);
  const catalogue = readFileSync(join(checkout, "src/infer/network_store.cpp"), "utf8");
  assert.ok(catalogue.includes(`"${repository}"`) && catalogue.includes(`"${revision}"`));
});

test("after one visit it works offline, and a closed tab loses nothing", async (t) => {
  const host = await staticHost(t);
  const page = await open(t, host, { ...desktop, serviceWorkers: "allow" });
  await deliver(page, "drop", card);
  await holds(page, 1);
  await choose(page, "1:1");
  await choose(page, "Push in");
  const before = await frameAt(page, 100);
  await page.evaluate(() => navigator.serviceWorker.ready);
  host.stop();

  const next = await page.context().newPage();
  await next.goto(host.address);
  await next.getByText("open in another tab").waitFor();
  await page.close();
  await holds(next, 1);
  assert.equal(psnr(before, await frameAt(next, 100)), Infinity);
  await button(next, "Undo").click();
  assert.ok(await next.getByRole("radio", { name: "Sway" }).isChecked());
  await save(next, "Save the project", "Project");
});

test("`oriel studio` opens its input with its own model and with threads, and a reload keeps the edits", async (t) => {
  const page = await open(t, await localHost(t, "card.png", "--depth-model", "model.onnx"));
  await holds(page, 1);
  assert.ok(await page.evaluate(() => crossOriginIsolated));
  assert.ok(centreOf(await frameAt(page, 0), isRed).x < 0.45);
  await choose(page, "Orbit");
  await settle(page);
  await page.reload();
  await holds(page, 1);
  assert.ok(await page.getByRole("radio", { name: "Orbit" }).isChecked());
});

test("the licences name the libraries that are served", () => {
  const text = readFileSync(join(built, "licences.txt"), "utf8");
  assert.ok(readdirSync(built).includes("libheif.js"));
  for (const name of ["libheif-js", "LESSER GENERAL PUBLIC", "mediabunny", "Mozilla Public", "onnxruntime-web"])
    assert.ok(text.includes(name), name);
});
