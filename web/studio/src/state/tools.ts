// Which tool is in hand, and its settings that are not part of the project.

import { batch, signal } from "@preact/signals";

import type { Repair } from "../project.ts";
import { project, shotIndex } from "./document.ts";
import { goToShot, isPlaying } from "./player.ts";

export type Tool = "move" | "look" | "depth" | "title" | "photos";

export const tool = signal<Tool>("move");
export const isFolded = signal(false);
export const brush = signal<{ make: Repair["make"]; radius: number; opacity: number }>({
  make: "nearer",
  radius: 0.03,
  opacity: 0.7,
});

/** Depth and titles are edited on a picture that stands still. */
export const holdsStill = (which: Tool): boolean => which === "depth" || which === "title";
let wasPlaying = false;

export function pickTool(next: Tool): void {
  batch(() => {
    isFolded.value = next === tool.value && !isFolded.value;
    if (next === tool.value) return;
    if (!holdsStill(tool.value)) wasPlaying = isPlaying.value;
    isPlaying.value = !holdsStill(next) && (wasPlaying || isPlaying.value);
    // A title's place is the one that it has halfway through its shot.
    if (holdsStill(next) && project.value) goToShot(shotIndex.value);
    tool.value = next;
  });
}
