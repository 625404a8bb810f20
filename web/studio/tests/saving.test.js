// What is saved, against the preview and against `oriel render`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { unzipSync } from "fflate";

import { cropOf, program, psnr, shareOf } from "../../tests/support.js";
import {
  astronaut,
  button,
  card,
  choose,
  decodedFrame,
  deliver,
  file,
  frameAt,
  holds,
  isRed,
  localHost,
  open,
  pick,
  pictureIn,
  probe,
  save,
  slide,
  staticHost,
  travel,
} from "./support.js";

const sameDb = 38;

/** Gives what draws one frame of the project with the program. */
function unpacked(archive) {
  const folder = `${archive}-unpacked`;
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(archive)))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return (frame, ...options) => {
    execFileSync(program, ["render", "project.toml", "--time", String(frame / 30), ...options, "-o", "frame.png"], {
      cwd: folder,
      stdio: "pipe",
    });
    return pictureIn(join(folder, "frame.png"));
  };
}

function assertAlike(t, what, a, b, leastDb) {
  const db = psnr(a, b);
  t.diagnostic(`${what}: ${db.toFixed(1)} dB`);
  assert.ok(db >= leastDb, `${what}: ${db} dB`);
}

test("a portrait with a repair and a look is the same in the preview, the still, the clip and `oriel render`", async (t) => {
  const page = await open(t, await localHost(t, astronaut[0]));
  await choose(page, "16:9");
  await choose(page, "Orbit");
  await slide(page, "Length", 1);
  await slide(page, "Depth of field", 0.3);
  await button(page, "Look").click();
  await choose(page, "Golden");
  await button(page, "Depth").click();
  await page.locator(".brushing").click({ position: { x: 300, y: 100 } });
  await button(page, "Move").click();
  const preview = await frameAt(page, 7);

  assertAlike(
    t,
    "preview",
    preview,
    unpacked(await save(page, "Save the project", "Project", "720p"))(
      7,
      "--size",
      `${preview.width}x${preview.height}`,
    ),
    sameDb,
  );
  const still = pictureIn(await save(page, "Save the still", "Still", "360p"));
  const render = unpacked(await save(page, "Save the project", "Project"));
  assertAlike(t, "still", still, render(7), sameDb);
  assertAlike(
    t,
    "stereo",
    pictureIn(await save(page, "Save the picture", "Stereo")),
    render(7, "--stereo", "side-by-side"),
    sameDb,
  );

  const clip = await save(page, "Save the video", "Video", "MP4");
  const { video } = probe(clip);
  assert.deepEqual(
    [video.codec_name, video.width, video.height, video.nb_read_packets, video.avg_frame_rate],
    ["h264", 640, 360, "30", "30/1"],
  );
  assert.deepEqual([video.color_space, video.color_range], ["bt709", "tv"]);
  assertAlike(t, "MP4", decodedFrame(clip, 7), still, 33);
  assert.ok(psnr(decodedFrame(clip, 22), still) < 25, "the clip does not move");
});

test("a slideshow keeps its order, its transition and its music, and opens again", async (t) => {
  const page = await open(t, await staticHost(t));
  await deliver(page, "drop", card);
  await holds(page, 1);
  await slide(page, "Length", 1);
  await deliver(page, "drop", astronaut);
  await holds(page, 2);
  await slide(page, "Length", 1);
  await button(page, "Photos").click();
  await button(page, "Move astronaut.jpg earlier").click();
  await page.getByLabel("Transition to card.png").selectOption("Through depth");
  await pick(page, "Add music", ["tone.wav"]);
  await button(page, "Remove the music").waitFor();

  const clip = await save(page, "Save the video", "360p", "WebM");
  const { video, audio } = probe(clip);
  assert.deepEqual([video.codec_name, video.nb_read_packets, audio.codec_name], ["vp9", "60", "opus"]);
  const archive = await save(page, "Save the project", "Project");
  const render = unpacked(archive);
  for (const frame of [10, 35, 50]) assertAlike(t, `WebM frame ${frame}`, decodedFrame(clip, frame), render(frame), 32);
  assert.ok(shareOf(cropOf(decodedFrame(clip, 50), 200, 150, 60, 60), isRed) > 0.9, "the card is not second");
  await slide(page, "Time", 35);
  assertAlike(t, "transition", pictureIn(await save(page, "Save the still", "Still")), render(35), sameDb);

  // The tone lasts half a second, so it must repeat, and then fade over the last third.
  const bytes = execFileSync("ffmpeg", ["-v", "error", "-i", clip, "-ac", "1", "-ar", "8000", "-f", "s16le", "-"]);
  const peakAt = (timeS) =>
    Math.max(...Array.from({ length: 200 }, (_, index) => bytes.readInt16LE(2 * (timeS * 8000 + index))));
  assert.ok(Math.abs(peakAt(1.125) / 16000 - 1) < 0.15 && peakAt(1.875) < 4000, `${peakAt(1.125)}, ${peakAt(1.875)}`);

  await button(page, "Start a new project").click();
  await button(page, "Back to the last one").waitFor();
  writeFileSync(file("again.zip"), readFileSync(archive));
  await deliver(page, "drop", ["again.zip"]);
  await holds(page, 2);
  await button(page, "Remove the music").waitFor();
  await slide(page, "Time", 35);
  assertAlike(t, "reopened", pictureIn(await save(page, "Save the still", "Still")), render(35), sameDb);
});

test("a dissolve does not leave the next photo smeared", async (t) => {
  const page = await open(t, await localHost(t, "gravel.png"));
  await slide(page, "Length", 1);
  await deliver(page, "drop", astronaut);
  await holds(page, 2);
  await slide(page, "Length", 1);
  const clip = await save(page, "Save the video", "360p", "MP4");
  const render = unpacked(await save(page, "Save the project", "Project"));
  for (const frame of [39, 42]) assertAlike(t, `MP4 frame ${frame}`, decodedFrame(clip, frame), render(frame), 32);
});

test("a turned HEIC in Display P3 has the colours and the depth that `oriel render` gives it", async (t) => {
  const page = await open(t, await localHost(t, "phone.heic"));
  await slide(page, "Time", 37);
  const still = pictureIn(await save(page, "Save the still", "Still", "360p"));
  assertAlike(t, "HEIC", still, unpacked(await save(page, "Save the project", "Project"))(37), sameDb);
  const { near, far } = travel(still, await frameAt(page, 112));
  assert.ok(Math.abs(near) < 0.003 && Math.abs(far) > 0.015, `near ${near}, far ${far}`);
});

test("saving can be cancelled, and a still can be 4K", async (t) => {
  const page = await open(t, await localHost(t, "card.png"));
  await button(page, "Save").click();
  await choose(page, "4K");
  await button(page, "Save the video").click();
  await page.getByRole("progressbar", { name: "Saving" }).waitFor();
  await button(page, "Cancel").click();
  await button(page, "Close").click();
  const preview = await frameAt(page, 37);
  const still = pictureIn(await save(page, "Save the still", "Still"));
  assert.deepEqual([still.width, still.height], [3840, 2160]);
  for (const apart of Object.values(travel(preview, still))) assert.ok(Math.abs(apart) < 0.002);
});
