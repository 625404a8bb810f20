// The playhead, and the loop that draws the preview at whatever size keeps up.

import { batch, effect, signal } from "@preact/signals";

import { Cancelled } from "../engine/client.ts";
import { shotsAt } from "../engine/renderer.ts";
import { durationOf, musicFadeS } from "../project.ts";
import { assets, project, selectShot, shot } from "./document.ts";
import { isSettled, type Prepared, shown } from "./preview.ts";
import { report, task } from "./status.ts";

const frameMs = 1000 / 30;
/** The rest of a frame's time is for showing it. */
const budgetMs = 27;
const leastSidePx = 192;
const sideStepPx = 32;

export const timeS = signal(0);
export const isPlaying = signal(!matchMedia("(prefers-reduced-motion: reduce)").matches);
/** The preview and its music wait while a clip is being saved. */
export const isHeld = signal(false);

export function shotAt(atS: number): number {
  const timeline = shown.peek()?.timeline;
  return timeline ? shotsAt(timeline, atS)[1] - 1 : 0;
}

export function pauseAt(atS: number): void {
  batch(() => {
    isPlaying.value = false;
    timeS.value = atS;
    selectShot(shotAt(atS));
  });
}

export function togglePlaying(): void {
  if (isPlaying.value) pauseAt(timeS.value);
  else isPlaying.value = true;
}

/** `share` runs from 0 to 1 over the shot. */
export function goToShot(index: number, share = 0.5): void {
  const shots = project.value!.shot;
  batch(() => {
    timeS.value = shots.slice(0, index).reduce((sum, { duration }) => sum + duration, share * shots[index]!.duration);
    selectShot(index);
  });
}

class FrameSizer {
  #sidePx = 512;
  #msAPixel: number | undefined;

  get sidePx(): number {
    return this.#sidePx;
  }

  note(sidePx: number, costMs: number): void {
    const cost = costMs / sidePx ** 2;
    // It shrinks sooner than it grows, and ignores small changes, which would shimmer.
    const before = this.#msAPixel ?? cost;
    this.#msAPixel = before + (cost > before ? 0.3 : 0.08) * (cost - before);
    const fitting = Math.sqrt(budgetMs / this.#msAPixel);
    if (fitting < 0.95 * this.#sidePx || fitting > 1.1 * this.#sidePx)
      this.#sidePx = Math.max(leastSidePx, sideStepPx * Math.floor(fitting / sideStepPx));
  }
}

const nextRefresh = (): Promise<number> => new Promise(requestAnimationFrame);

async function present(canvas: HTMLCanvasElement, prepared: Prepared, atS: number, sidePx: number): Promise<number> {
  const { bitmap, costMs } = await prepared.worker.run((jobs) => jobs.draw(atS, sidePx));
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height)
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  canvas.getContext("2d", { alpha: false })!.drawImage(bitmap, 0, 0);
  bitmap.close();
  return costMs;
}

/** A photo that is on its way gets the whole processor. A download, whose progress is known, does not need it. */
function awaitsPhoto(prepared: Prepared): boolean {
  const isShown = prepared.project.shot.some(({ input }) => input === shot.value?.input);
  return (task.value !== undefined && task.value.done === undefined) || !(isShown || isSettled.value);
}

export async function play(canvas: HTMLCanvasElement): Promise<never> {
  const sizer = new FrameSizer();
  let drawn: { prepared?: Prepared; atS?: number; sidePx?: number } = {};
  let lastMs = performance.now();
  // For tests and scripts, which wait for a frame of the project as it now is.
  project.subscribe(() => delete canvas.dataset.sharpFrame);
  for (;;) {
    while (performance.now() - lastMs < 0.8 * frameMs || document.hidden) await nextRefresh();
    const elapsedS = Math.min(performance.now() - lastMs, 250) / 1000;
    lastMs = performance.now();
    const prepared = shown.value;
    if (!prepared || isHeld.value || awaitsPhoto(prepared)) continue;

    const { duration, step } = prepared.timeline;
    if (isPlaying.value) timeS.value = (timeS.value + elapsedS) % duration;
    const atS = Math.min(timeS.value, duration - step);
    // A playhead that is being dragged is drawn as quickly as one that plays.
    const moves = isPlaying.value || atS !== drawn.atS;
    const sidePx = moves ? Math.min(sizer.sidePx, prepared.sidePx) : prepared.sidePx;
    if (!moves && drawn.prepared === prepared && drawn.sidePx === sidePx) continue;
    drawn = { prepared, atS, sidePx };
    try {
      const costMs = await present(canvas, prepared, atS, sidePx);
      if (moves) sizer.note(sidePx, costMs);
    } catch (error) {
      if (!(error instanceof Cancelled)) isPlaying.value = false;
      report(error);
    }
    canvas.dataset.sharpFrame =
      moves || !isSettled.value || prepared !== shown.value ? "" : String(Math.round(atS / step));
  }
}

/** The music follows the playhead. */
export function startMusic(): void {
  const audio = new Audio();
  audio.loop = true;
  let path: string | undefined;
  effect(() => {
    const now = project.value;
    if (now?.audio !== path) {
      URL.revokeObjectURL(audio.src);
      path = now?.audio;
      if (path) audio.src = URL.createObjectURL(assets.music[path]!.file);
    }
    if (!now || !path || !isPlaying.value || isHeld.value) return audio.pause();
    const atS = timeS.value % audio.duration;
    if (Math.abs(audio.currentTime - atS) > 0.3) audio.currentTime = atS;
    audio.volume = Math.max(0, Math.min(1, (durationOf(now) - timeS.value) / musicFadeS(now)));
    // Until the first click a browser refuses, and the picture plays alone.
    if (audio.paused) audio.play().catch(() => undefined);
  });
  document.addEventListener("visibilitychange", () => audio.pause());
}
