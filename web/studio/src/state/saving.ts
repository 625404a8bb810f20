// Makes the file that was asked for, in a worker of its own, and hands it to the browser.

import { signal } from "@preact/signals";
import { proxy } from "comlink";

import { Cancelled, EngineWorker, messageOf } from "../engine/client.ts";
import { decodeMusic, mixMusic } from "../media/music.ts";
import { aspectOf, durationOf, frameFor, nameOf, type Project, sizeOf, stemOf } from "../project.ts";
import { assets, photosOf, project } from "./document.ts";
import { timeS } from "./player.ts";

export interface SaveChoice {
  kind: "video" | "still" | "stereo" | "project";
  lines: number;
  format: "mp4" | "webm";
  stereo: "side-by-side" | "cross-eye" | "anaglyph";
}

export type SaveState =
  | { step: "choosing"; failure?: string }
  | { step: "working"; done?: number; leftS?: number; cancel: () => void }
  | { step: "saved"; name: string; bytes: number; address: string };

/** Unset while the dialog is closed. */
export const saveState = signal<SaveState | undefined>();
let lastAddress = "";

export const frameToSave = (lines: number): string => frameFor(aspectOf(sizeOf(project.value!)), lines);

async function make(
  worker: EngineWorker,
  choice: SaveChoice,
  onProgress: (done: number) => void,
): Promise<[ending: string, file: Blob]> {
  const sized: Project = { ...project.value!, size: frameToSave(choice.lines) };
  const photos = photosOf(sized);
  const atS = Math.min(Math.round(timeS.value * sized.fps), durationOf(sized) * sized.fps - 1) / sized.fps;
  switch (choice.kind) {
    case "project":
      return ["-project.zip", await worker.run((jobs) => jobs.pack(sized, { photos, music: assets.music }))];
    case "still":
      return ["-still.png", await worker.run((jobs) => jobs.still(sized, photos, atS))];
    case "stereo":
      return [
        `-${choice.stereo}.png`,
        await worker.run((jobs) => jobs.still({ ...sized, stereo: choice.stereo }, photos, atS)),
      ];
    case "video": {
      const music = sized.audio && (await decodeMusic(assets.music[sized.audio]!.file, nameOf(sized.audio)));
      const sound = music ? await mixMusic(music, sized) : undefined;
      return [
        `.${choice.format}`,
        await worker.run((jobs) => jobs.clip(sized, photos, choice.format, sound, proxy(onProgress))),
      ];
    }
  }
}

export async function save(choice: SaveChoice): Promise<void> {
  const worker = new EngineWorker();
  const cancel = (): void => worker.close();
  const stem = stemOf(nameOf(project.value!.shot[0]!.input));
  let first: { ms: number; done: number } | undefined;
  const onProgress = (done: number): void => {
    first ??= { ms: performance.now(), done };
    const spentS = (performance.now() - first.ms) / 1000;
    const leftS = spentS > 2 ? (spentS * (1 - done)) / (done - first.done) : undefined;
    if (saveState.value?.step === "working") saveState.value = { step: "working", done, leftS, cancel };
  };
  saveState.value = { step: "working", cancel };
  try {
    const [ending, file] = await make(worker, choice, onProgress);
    URL.revokeObjectURL(lastAddress);
    lastAddress = URL.createObjectURL(file);
    saveState.value = { step: "saved", name: stem + ending, bytes: file.size, address: lastAddress };
    Object.assign(document.createElement("a"), { href: lastAddress, download: stem + ending }).click();
  } catch (error) {
    saveState.value = { step: "choosing", failure: error instanceof Cancelled ? undefined : messageOf(error) };
  } finally {
    worker.close();
  }
}
