// Gives the engine the photos and the titles that a project names.

import type { Photo } from "../assets.ts";
import { depthValues } from "../media/depth.ts";
import { letter, usualFont } from "../media/lettering.ts";
import { decodeWhole, pixelsOf, reduced } from "../media/pictures.ts";
import { type Project, sizeOf, textOf, titlesOf } from "../project.ts";
import type { Engine, Timeline } from "./module.ts";

export interface Detail {
  /** The long side of the frames. 0 stands for the project's own, drawn from the photos' own files. */
  sidePx: number;
  /** Speeds up a draft, whose depth may then be no larger than this. */
  depthSidePx?: number;
}

/** A crop to another shape needs more of the photo than the frame is long. */
const cropAllowance = 1.5;

export class Renderer {
  readonly engine: Engine;
  readonly #detail: Detail;
  readonly #held = new Set<string>();

  constructor(engine: Engine, detail: Detail) {
    this.engine = engine;
    this.#detail = detail;
  }

  /** Prepares the shots from `first` up to `end`, and lets go of the rest. */
  async prepare(
    project: Project,
    photos: Record<string, Photo>,
    first = 0,
    end = project.shot.length,
  ): Promise<Timeline> {
    const { sidePx, depthSidePx } = this.#detail;
    const shots = project.shot.slice(first, end);
    for (const name of this.#held) {
      if (shots.some((shot) => shot.input === name)) continue;
      this.engine.removePhoto(name);
      this.#held.delete(name);
    }
    for (const { input } of shots) {
      const photo = photos[input];
      if (!photo || this.#held.has(input)) continue;
      const colour = sidePx
        ? await reduced(await pixelsOf(photo.reduced), cropAllowance * sidePx)
        : await decodeWhole(photo.file);
      this.engine.addPhoto(input, colour, await depthValues(photo.depth, depthSidePx));
      this.#held.add(input);
    }
    const { width, height } = sizeOf(project);
    const heightPx = sidePx ? (sidePx * height) / Math.max(width, height) : height;
    for (const { text, font, size = 0.2 } of shots.flatMap(titlesOf)) {
      // The engine draws letters at one and a half texels to a pixel.
      const { picture, fontPx } = letter(text, font ?? usualFont, 1.5 * size * heightPx);
      this.engine.addLettering(text, font ?? "", picture, fontPx);
    }
    return this.engine.prepare(textOf(project), sidePx, first, end);
  }
}

/** The shots that are seen at a time, as a range. */
export function shotsAt(timeline: Timeline, timeS: number): [first: number, end: number] {
  const slackS = 1e-6; // As in the engine.
  const index = Math.max(
    0,
    timeline.shots.findLastIndex((shot) => shot.start <= timeS + slackS),
  );
  const { start, transition } = timeline.shots[index]!;
  return [index > 0 && timeS + slackS < start + transition ? index - 1 : index, index + 1];
}
