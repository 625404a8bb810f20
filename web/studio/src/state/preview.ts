// Keeps two workers prepared: a draft that follows each edit at once, and a sharp one that catches up. While either
// works, the other draws.

import { computed, effect, signal } from "@preact/signals";

import { EngineWorker, isCrash } from "../engine/client.ts";
import type { Timeline } from "../engine/module.ts";
import type { Detail } from "../engine/renderer.ts";
import { type Project, titlesOf } from "../project.ts";
import { canUndo, photosOf, project, undo } from "./document.ts";
import { report } from "./status.ts";

export interface Prepared {
  worker: EngineWorker;
  sidePx: number;
  project: Project;
  timeline: Timeline;
}

/** A sharp version takes seconds, so it waits to see whether more edits follow. */
const settleMs = 300;

/** What the preview shows, which may be an edit or two behind. */
export const shown = signal<Prepared | undefined>();
const failed = signal<Project | undefined>();

class Preparer {
  readonly detail: Detail;
  worker: EngineWorker | undefined;
  held: Project | undefined;
  isBusy = false;

  constructor(detail: Detail) {
    this.detail = detail;
  }

  async prepare(wanted: Project): Promise<void> {
    this.isBusy = true;
    const worker = (this.worker ??= new EngineWorker(this.detail));
    try {
      const timeline = await worker.run((jobs) => jobs.prepare(wanted, photosOf(wanted)));
      this.held = wanted;
      // A sharp version of an old edit must not take the place of a newer draft.
      const isNewest = wanted === project.peek() && shown.peek()?.project !== wanted;
      const isSharper = this === sharp && shown.peek()?.project === wanted;
      if (
        isNewest ||
        isSharper ||
        shown.peek()?.worker === worker ||
        (this === draft && shown.peek()?.project !== project.peek())
      )
        shown.value = { worker, sidePx: this.detail.sidePx, project: wanted, timeline };
    } catch (error) {
      if (isCrash(error)) this.reset();
      failed.value = wanted;
      report(error, canUndo.peek() ? { label: "Undo", run: undo } : undefined);
    } finally {
      this.isBusy = false;
      catchUp();
    }
  }

  reset(): void {
    this.worker?.close();
    this.worker = this.held = undefined;
  }
}

const draft = new Preparer({ sidePx: 512, depthSidePx: 512 });
const sharp = new Preparer({ sidePx: Math.max(screen.width, screen.height) > 1000 ? 1280 : 960 });
let settling: ReturnType<typeof setTimeout> | undefined;

export const isSettled = computed(() => {
  const now = shown.value;
  return project.value === failed.value || (now?.project === project.value && now?.sidePx === sharp.detail.sidePx);
});

/** All that a shot's layers depend on. Any other edit is quick even when it is sharp. */
function geometryOf({ size, shot: shots }: Project): string {
  const parts = shots.map((shot) => {
    const { input, invert_depth, repair, motion, intensity, focus_at, fit } = shot;
    return [
      input,
      invert_depth,
      repair,
      motion,
      intensity,
      focus_at,
      fit,
      titlesOf(shot).some((title) => !title.distance && title.stand !== "in-front"),
    ];
  });
  return JSON.stringify([size, parts]);
}

function catchUp(): void {
  clearTimeout(settling);
  const wanted = project.peek();
  if (!wanted || wanted === failed.peek() || isSettled.peek()) return;
  const showsSharp = sharp.held !== undefined && shown.peek()?.worker === sharp.worker;
  if (showsSharp && geometryOf(sharp.held!) === geometryOf(wanted)) {
    if (!sharp.isBusy) void sharp.prepare(wanted);
  } else if (shown.peek()?.project !== wanted) {
    if (!draft.isBusy) void draft.prepare(wanted);
  } else if (!sharp.isBusy) {
    settling = setTimeout(() => void sharp.prepare(wanted), settleMs);
  }
}

export function startPreview(): void {
  draft.worker = new EngineWorker(draft.detail);
  effect(() => {
    if (project.value) catchUp();
  });
}
