// Shaping a shot, as the preview's pixels show it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, phone, screenshot, touch } from "../../tests/browser.js";
import { centreOf, cropOf, psnr, shareOf } from "../../tests/support.js";
import {
  button,
  canvasOf,
  choose,
  desktop,
  frameAt,
  isGreen,
  isRed,
  localHost,
  open,
  settle,
  slide,
  staticHost,
  travel,
} from "./support.js";

const sway = async (page) => travel(await frameAt(page, 37), await frameAt(page, 112));
const isSky = (red, green, blue) => Math.abs(red - 143) + Math.abs(green - 208) + Math.abs(blue - 255) < 30;

async function pointOn(target, [x, y]) {
  const box = await target.boundingBox();
  return [box.x + x * box.width, box.y + y * box.height];
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

/** How red the depth is drawn at a point, which rises with nearness. */
async function nearnessAt(page, [x, y]) {
  await settle(page);
  await page.locator('.frame[aria-busy="false"]').waitFor();
  const { width, height, data } = await canvasOf(page, "Depth");
  return data[4 * (Math.round(y * height) * width + Math.round(x * width))];
}

test("the move, its strength, its focus, its look, its shape and its length", async (t) => {
  const page = await open(t, await localHost(t, "card.png"));
  const usual = await sway(page);
  assert.ok(Math.abs(usual.near) < 0.003 && Math.abs(usual.far) > 0.015, JSON.stringify(usual));
  await slide(page, "Strength", 2);
  assert.ok(Math.abs((await sway(page)).far / usual.far - 2) < 0.3);

  const mark = centreOf(await frameAt(page, 37), isGreen);
  await page.mouse.click(...(await pointOn(page.locator(".focusing"), [mark.x, mark.y])));
  await eventually(async () => {
    const { near, far } = await sway(page);
    assert.ok(Math.abs(far) < 0.003 && Math.abs(near) > 0.03, `near ${near}, far ${far}`);
  });

  // The wall has the focus now, so the card's outline blurs.
  const isMixed = (red, green) => red > 60 && red < 190 && green < 60;
  const sharp = shareOf(await frameAt(page, 0), isMixed);
  await slide(page, "Depth of field", 2);
  assert.ok(shareOf(await frameAt(page, 0), isMixed) > 3 * sharp);
  await slide(page, "Depth of field", 0);

  const strip = page.locator("label", { hasText: "Push in" }).locator("img.film");
  const frames = await strip.evaluate(
    async (image) => (await image.decode(), image.naturalWidth / image.naturalHeight),
  );
  assert.equal(frames, (30 * 4) / 3);
  await page.locator("label", { hasText: "Push in" }).hover();
  const thumbnail = await screenshot(strip.locator(".."));
  await eventually(async () => assert.ok(psnr(thumbnail, await screenshot(strip.locator(".."))) < 30));
  await choose(page, "Push in");
  await slide(page, "Length", 2);
  assert.ok(shareOf(await frameAt(page, 59), isRed) > 1.1 * shareOf(await frameAt(page, 0), isRed));
  assert.equal(await page.getByRole("slider", { name: "Time" }).getAttribute("max"), "59");

  await choose(page, "9:16");
  await button(page, "Look").click();
  await choose(page, "Mono");
  const grey = await frameAt(page, 0);
  assert.ok(Math.abs(grey.width / grey.height - 9 / 16) < 0.01);
  assert.equal(
    shareOf(grey, (red, green, blue) => Math.abs(red - green) + Math.abs(green - blue) > 4),
    0,
  );
});

test("a stroke of the brush repairs the depth, and can be undone and redone", async (t) => {
  const page = await open(t, await localHost(t, "card.png"));
  const before = await sway(page);
  await button(page, "Depth").click();
  const mark = [350 / 480, 0.5];
  const far = await nearnessAt(page, mark);
  await slide(page, "Brush size", 0.06);
  const canvas = page.locator(".brushing");
  await drag(page, await pointOn(canvas, [mark[0] - 0.01, 0.5]), await pointOn(canvas, [mark[0] + 0.01, 0.5]));
  const repaired = await nearnessAt(page, mark);
  assert.ok(repaired > far + 30, `${far} became ${repaired}`);
  assert.equal(await nearnessAt(page, [0.9, 0.1]), far);
  await page.keyboard.press("Control+z");
  assert.equal(await nearnessAt(page, mark), far);
  await button(page, "Redo").click();
  assert.equal(await nearnessAt(page, mark), repaired);
  await button(page, "Move").click();
  assert.ok(Math.abs((await sway(page)).far) < 0.9 * Math.abs(before.far));
});

test("a title is dragged across the picture and through its depth, and stays text", async (t) => {
  const page = await open(t, await localHost(t, "card.png"));
  await button(page, "Title").click();
  await page.getByLabel("Text").fill("No such letter: \u0378");
  assert.match(await page.getByRole("alert").filter({ hasText: "no font" }).innerText(), /for \u0378, so/);
  await page.getByLabel("Text").fill('<b>"M\\');
  await page.getByText("no font").waitFor({ state: "detached" });
  await choose(page, "Sky");
  await slide(page, "Size", 0.2);
  const whole = await frameAt(page, 75);
  const [from, to] = [centreOf(whole, isSky), centreOf(whole, isRed)];
  const frame = page.locator(".title-area");
  await drag(page, await pointOn(frame, [from.x, from.y]), await pointOn(frame, [to.x, to.y]));

  const onCard = async () => {
    const picture = await frameAt(page, 75);
    return shareOf(
      cropOf(
        picture,
        Math.round((to.x - 0.07) * picture.width),
        picture.height * 0.4,
        picture.width * 0.125,
        picture.height * 0.2,
      ),
      isSky,
    );
  };
  assert.equal(await onCard(), 0);
  await slide(page, "Nearness", 1);
  assert.ok((await onCard()) > 0.1);
  const there = centreOf(await frameAt(page, 75), isSky);
  assert.ok(Math.hypot(there.x - to.x, there.y - to.y) < 0.06, JSON.stringify([there, to]));
});

test("it works by touch at the size of a phone", async (t) => {
  const page = await open(t, await staticHost(t), phone);
  const outside = () =>
    [...document.querySelectorAll("header button, nav button, .frame")].filter(
      (each) => each.getBoundingClientRect().right > innerWidth || each.getBoundingClientRect().bottom > innerHeight,
    ).length;
  assert.equal(await page.evaluate(outside), 0);
  await button(page, "Depth").tap();
  await page.getByRole("radio", { name: "Match" }).tap();
  const far = await nearnessAt(page, [0.6, 0.5]);
  const canvas = page.locator(".brushing");
  await touch(page, "touchStart", await pointOn(canvas, [0.35, 0.5]));
  for (const x of [0.5, 0.65]) await touch(page, "touchMove", await pointOn(canvas, [x, 0.5]));
  await touch(page, "touchEnd");
  await eventually(async () => assert.ok((await nearnessAt(page, [0.6, 0.5])) > far + 150));
});

test("it works by keyboard alone, and says when a browser has no encoder", async (t) => {
  const page = await open(t, await staticHost(t), { ...desktop, beforeLoad: () => delete window.VideoEncoder });
  const tabTo = async (target, ...keys) => {
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      assert.ok(tabs < 40, `${target} cannot be reached`);
      await page.keyboard.press("Tab");
    }
    for (const key of keys) await page.keyboard.press(key);
  };
  await tabTo(page.locator(".focusing"), "Shift+ArrowRight", "Shift+ArrowRight", "Enter");
  await eventually(async () => assert.ok(Math.abs((await sway(page)).near) > 0.015));
  await tabTo(page.getByRole("radio", { name: "Sway" }), "ArrowRight");
  assert.ok(await page.getByRole("radio", { name: "Orbit" }).isChecked());

  await tabTo(button(page, "Depth"), "Enter");
  const far = await nearnessAt(page, [0.6, 0.5]);
  await tabTo(page.locator(".brushing"), "Enter", "Shift+ArrowRight", "Shift+ArrowRight", "Enter");
  assert.ok((await nearnessAt(page, [0.6, 0.5])) > far + 30);

  await tabTo(button(page, "Save"), "Enter");
  await page.getByRole("alert").filter({ hasText: "no video encoder" }).waitFor();
  await tabTo(page.getByRole("radio", { name: "Video" }), "ArrowLeft");
  const download = page.waitForEvent("download");
  await tabTo(button(page, "Save the project"), "Enter");
  assert.equal((await download).suggestedFilename(), "sample-project.zip");
});
