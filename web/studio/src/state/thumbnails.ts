// Small pictures: a still of each photo, and a moving one of each preset on the photo that is being edited.

import { effect, signal } from "@preact/signals";

import { EngineWorker } from "../engine/client.ts";
import { type Motion, motions, type Project, type Shot } from "../project.ts";
import { assets, photosOf, shot } from "./document.ts";
import { isSettled } from "./preview.ts";

/** controls.css steps through as many. */
const stripFrames = 30;
const stripSidePx = 144;

const stills = new Map<string, string>();
/** By the photo's `stripKey` and the motion. */
const strips = signal<Record<string, Partial<Record<Motion, string>>>>({});

const stripKey = ({ input, invert_depth }: Shot): string => `${input} ${invert_depth ?? false}`;

export function stillOf(input: string): string {
  if (!stills.has(input)) stills.set(input, URL.createObjectURL(assets.photos[input]!.thumbnail));
  return stills.get(input)!;
}

export const stripOf = (of: Shot, motion: Motion): string | undefined => strips.value[stripKey(of)]?.[motion];

async function makeStrips(of: Shot): Promise<void> {
  const key = stripKey(of);
  const { input, depth, depth_kind, projection, fov, focus_at, invert_depth } = of;
  // Bolder than the real move, which would hardly show at this size.
  const plain = { input, depth, depth_kind, projection, fov, focus_at, invert_depth, intensity: 2.5, duration: 3 };
  const worker = new EngineWorker({ sidePx: stripSidePx, depthSidePx: stripSidePx, cores: 1 });
  for (const motion of Object.keys(motions) as Motion[]) {
    const small: Project = {
      version: 1,
      size: "144x108",
      fps: stripFrames / plain.duration,
      shot: [{ ...plain, fit: "cover", motion }],
    };
    // A preset without a strip shows the still, and works all the same.
    const strip = await worker.run((jobs) => jobs.filmStrip(small, photosOf(small))).catch(() => undefined);
    if (strip)
      strips.value = { ...strips.value, [key]: { ...strips.value[key], [motion]: URL.createObjectURL(strip) } };
  }
  worker.close();
}

export function startThumbnails(): void {
  const isBusy = signal(false);
  const begun = new Set<string>();
  effect(() => {
    const now = shot.value;
    if (!now || !isSettled.value || isBusy.value || begun.has(stripKey(now))) return;
    begun.add(stripKey(now));
    isBusy.value = true;
    void makeStrips(now).finally(() => (isBusy.value = false));
  });
}
