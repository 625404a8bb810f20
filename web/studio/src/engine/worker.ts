// All that is slow. The page starts one of these for each job, and cancels a job by ending its worker.

import { expose, transfer } from "comlink";

import type { Assets, DepthModel, Photo, PhotoWithoutDepth, StoredDepth } from "../assets.ts";
import type { ClipFormat, Sound } from "../media/clip.ts";
import { depthColours, depthValues, readDepthMap } from "../media/depth.ts";
import { estimateDepth } from "../media/estimate.ts";
import { encoded, pixelsOf, readPhoto, reduced } from "../media/pictures.ts";
import type { Point, Project } from "../project.ts";
import { Engine, type Survey, type Timeline } from "./module.ts";
import { type Detail, Renderer, shotsAt } from "./renderer.ts";

export interface Setup extends Detail {
  cores: number;
}

let ready: Promise<Renderer>;
const engine = async (): Promise<Engine> => (await ready).engine;

const jobs = {
  start({ cores, ...detail }: Setup): void {
    ready = Engine.load(cores).then((loaded) => new Renderer(loaded, detail));
  },

  readPhoto,
  readDepthMap,

  async estimateDepth(photo: PhotoWithoutDepth, model: DepthModel): Promise<StoredDepth> {
    return estimateDepth(await engine(), await pixelsOf(photo.reduced), model);
  },

  async survey(photo: Photo): Promise<Survey> {
    const sidePx = 400;
    const [colour, depth] = [
      await reduced(await pixelsOf(photo.reduced), sidePx),
      await depthValues(photo.depth, sidePx),
    ];
    return (await engine()).survey(colour, depth);
  },

  async prepare(project: Project, photos: Assets["photos"], end?: number): Promise<Timeline> {
    return (await ready).prepare(project, photos, 0, end);
  },

  async draw(timeS: number, sidePx: number): Promise<{ bitmap: ImageBitmap; costMs: number }> {
    const started = performance.now();
    const bitmap = await createImageBitmap((await engine()).draw(timeS, sidePx));
    return transfer({ bitmap, costMs: performance.now() - started }, [bitmap]);
  },

  async pointUnder(shot: number, timeS: number, point: Point): Promise<Point> {
    return (await engine()).pointUnder(shot, timeS, point);
  },

  async depthColours(shot: number): Promise<ImageBitmap> {
    const bitmap = await createImageBitmap(depthColours((await engine()).depth(shot)));
    return transfer(bitmap, [bitmap]);
  },

  /** Every frame of a short project, side by side. */
  async filmStrip(project: Project, photos: Assets["photos"]): Promise<Blob> {
    const renderer = await ready;
    const { frames, step } = await renderer.prepare(project, photos);
    const pictures = Array.from({ length: frames }, (_, index) => renderer.engine.draw(index * step));
    const { width, height } = pictures[0]!;
    const strip = new OffscreenCanvas(frames * width, height);
    const context = strip.getContext("2d")!;
    for (const [index, picture] of pictures.entries()) context.putImageData(picture, index * width, 0);
    return strip.convertToBlob({ type: "image/jpeg", quality: 0.85 });
  },

  async still(project: Project, photos: Assets["photos"], timeS: number): Promise<Blob> {
    const renderer = await ready;
    const timeline = await renderer.prepare(project, photos, 0, 0);
    await renderer.prepare(project, photos, ...shotsAt(timeline, timeS));
    return encoded(renderer.engine.draw(timeS), "image/png");
  },

  async clip(
    project: Project,
    photos: Assets["photos"],
    format: ClipFormat,
    sound: Sound | undefined,
    onProgress: (done: number) => void,
  ): Promise<Blob> {
    const { encodeClip } = await import("../media/clip.ts");
    return encodeClip(await ready, project, photos, format, sound, onProgress);
  },

  async pack(project: Project, assets: Assets): Promise<Blob> {
    return (await import("../media/archive.ts")).pack(project, assets);
  },

  async unpack(file: File): Promise<{ project: Project; assets: Assets }> {
    const opened = await (await import("../media/archive.ts")).unpack(file);
    // The table of options then refuses whatever is wrong in it, before it replaces anything.
    await (await ready).prepare(opened.project, {}, 0, 0);
    return opened;
  },
};

export type Jobs = typeof jobs;

expose(jobs);
