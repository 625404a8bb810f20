// From files that were dropped, picked or pasted to shots of the project.

import { batch } from "@preact/signals";

import type { DepthModel, Photo, PhotoWithoutDepth, StoredDepth } from "../assets.ts";
import { Cancelled, EngineWorker, isCrash, messageOf } from "../engine/client.ts";
import { decodeMusic } from "../media/music.ts";
import {
  aspectOf,
  differInShape,
  frameFor,
  mostShots,
  type Motion,
  nameOf,
  newPath,
  type Project,
  type Shot,
  type Size,
  sizeOf,
  stemOf,
} from "../project.ts";
import * as work from "./document.ts";
import { askForDepth, depthQuestion, downloadModel, modelSource } from "./model.ts";
import { goToShot } from "./player.ts";
import { notice, report, task } from "./status.ts";

/** Later shots take these in turn, since a slideshow of loops would keep coming back. */
const slideshowMotions: Motion[] = ["push-in", "ken-burns", "pull-out", "orbit"];
const clearlyInverted = -0.25;
const colourSuffix = /[-_ .](image|colou?r|rgb)$/i;
const depthSuffix = /[-_ .]?depth(map)?$/i;

const isModel = (file: File): boolean => /\.onnx$/i.test(file.name);
const isProject = (file: File): boolean => /\.zip$/i.test(file.name);
const isMusic = (file: File): boolean =>
  file.type.startsWith("audio/") || /\.(mp3|m4a|aac|wav|flac|ogg|opus)$/i.test(file.name);
const isDepthMap = (file: File): boolean => depthSuffix.test(stemOf(file.name));

function indexOf(input: string): number {
  return work.project.value!.shot.findIndex((shot) => shot.input === input);
}

function offerSwap(input: string): void {
  const run = (): void => {
    if (indexOf(input) >= 0) work.editShot({ invert_depth: true }, indexOf(input));
  };
  const text = `The depth of “${nameOf(input)}” looks inside out, with the top nearer than the bottom.`;
  notice.value = { text, action: { label: "Swap near and far", run } };
}

/** One batch of files, which Cancel ends as a whole. */
class Opening {
  readonly worker = new EngineWorker({ cores: 1 });
  readonly #aborter = new AbortController();

  show(label: string, done?: number): void {
    task.value = { label, done, cancel: () => this.close() };
  }

  close(): void {
    this.worker.close();
    this.#aborter.abort();
  }

  async readMap(file: File, photo: Size): Promise<StoredDepth> {
    const depth = await this.worker.run((jobs) => jobs.readDepthMap(file));
    if (differInShape(depth, photo, 1.1))
      notice.value = {
        text: `“${file.name}” has another shape than its photo, so it is stretched. Check that they belong together.`,
      };
    return depth;
  }

  /** A model is remembered once it has worked, but for one that `oriel studio` keeps. */
  async #estimate(photo: PhotoWithoutDepth, given?: DepthModel): Promise<StoredDepth> {
    const source = modelSource.value;
    const label = source.isHeld ? "Loading the depth model" : "Downloading the depth model";
    if (!given) this.show(label);
    const model = given ?? (await downloadModel(this.#aborter.signal, (done) => this.show(label, done)));
    if (!given && source.isHeld === false) modelSource.value = { ...source, isHeld: true };
    this.show("Finding the depth");
    const depth = await this.worker.run((jobs) => jobs.estimateDepth(photo, model));
    if (model !== work.remembered.model && (given || source.isHeld === undefined)) work.remember("model", model);
    return depth;
  }

  async findDepth(photo: PhotoWithoutDepth, name: string, model?: File): Promise<StoredDepth> {
    const { isHeld: isServed } = modelSource.value;
    const atHand = model ? { name: model.name, file: model } : isServed ? undefined : work.remembered.model;
    let attempt = atHand || isServed ? () => this.#estimate(photo, atHand) : undefined;
    for (let failure: string | undefined; ;) {
      try {
        if (attempt) return await attempt();
      } catch (error) {
        if (error instanceof Cancelled || isCrash(error)) throw error;
        failure = messageOf(error);
      }
      task.value = undefined;
      const answer = await askForDepth(name, photo.thumbnail, failure);
      this.show("Reading the depth");
      attempt = () => {
        if (answer.kind === "download") return this.#estimate(photo);
        return answer.kind === "map"
          ? this.readMap(answer.file, photo)
          : this.#estimate(photo, { name: answer.file.name, file: answer.file });
      };
    }
  }

  /** Keeps the photo, and gives what a shot says about it. */
  async keep(photo: Photo, name: string, kind = "photos"): Promise<Pick<Shot, "input" | "depth" | "fov" | "focus_at">> {
    const { fov, focus, likeness } = await this.worker.run((jobs) => jobs.survey(photo));
    const input = newPath(kind, name, photo.extension);
    work.addAssets({ photos: { [input]: photo } });
    if (likeness < clearlyInverted) offerSwap(input);
    return { input, depth: `${stemOf(input)}_depth.png`, fov, focus_at: focus };
  }

  async addPhoto(
    file: File,
    { map, model, kind, startsAnew }: { map?: File; model?: File; kind?: string; startsAnew: boolean },
  ): Promise<void> {
    if (!startsAnew && work.project.value!.shot.length >= mostShots)
      throw new Error(`A project holds up to ${mostShots} photos. Remove some, or start a new one.`);
    const read = await this.worker.run((jobs) => jobs.readPhoto(file));
    const depth = map
      ? await this.readMap(map, read)
      : (!model && read.depth) || (await this.findDepth(read, file.name, model));
    const kept = await this.keep({ ...read, depth }, file.name, kind);
    const shot: Shot = {
      ...kept,
      depth_kind: "disparity",
      projection: "perspective",
      fit: "cover",
      motion: "sway",
      duration: 5,
    };
    const before = work.project.value!;
    const index = startsAnew ? 0 : before.shot.length;
    if (index > 0) {
      const isTurned = differInShape(read, sizeOf(before), 1.6);
      Object.assign(shot, {
        motion: slideshowMotions[(index - 1) % slideshowMotions.length],
        fit: isTurned ? "contain" : "cover",
      });
    }
    const fresh: Project = { version: 1, size: frameFor(aspectOf(read)), fps: 30, shot: [] };
    batch(() => {
      work.setProject(startsAnew ? { ...fresh, shot: [shot] } : { ...before, shot: [...before.shot, shot] });
      goToShot(index, index > 0 ? 0.25 : 0);
    });
  }

  /** Gives the shot that is being edited another depth. */
  async replaceDepth(file: File): Promise<void> {
    if (!work.shot.value) throw new Error("Add a photo first, and then its depth.");
    const { input } = work.shot.value;
    const photo = work.assets.photos[input]!;
    const depth = isModel(file) ? await this.findDepth(photo, nameOf(input), file) : await this.readMap(file, photo);
    const kept = await this.keep({ ...photo, depth }, nameOf(input));
    if (indexOf(input) >= 0) work.editShot({ ...kept, invert_depth: undefined }, indexOf(input));
  }
}

let queue = Promise.resolve();

/** Each waits for the one before it, and reports its own failure. */
function inTurn(open: (opening: Opening) => Promise<void>): Promise<void> {
  return (queue = queue.then(async () => {
    const opening = new Opening();
    notice.value = undefined;
    await open(opening).catch(report);
    opening.close();
    task.value = undefined;
  }));
}

/** The person's own work, which a new project is about to replace. */
const ownWork = (): Project | undefined => (work.isSample.value ? undefined : work.project.value);

function offerWayBack(earlier: Project | undefined): void {
  if (earlier)
    notice.value ??= {
      text: "This replaces the project that you had open.",
      action: { label: "Back to the last one", run: () => work.setProject(earlier) },
    };
}

async function addMusic(file: File): Promise<void> {
  if (!work.project.value) throw new Error("Add a photo first, and then its music.");
  await decodeMusic(file, file.name);
  const audio = newPath("music", file.name);
  work.addAssets({ music: { [audio]: { file: new Blob([await file.arrayBuffer()], { type: file.type }) } } });
  work.editProject({ audio });
}

async function openProject(opening: Opening, file: File): Promise<void> {
  const earlier = ownWork();
  const { project, assets } = await opening.worker.run((jobs) => jobs.unpack(file));
  work.addAssets(assets);
  batch(() => {
    work.setProject(project);
    goToShot(0, 0);
  });
  offerWayBack(earlier);
}

/** A map goes with the photo of the same name, or with the only one. */
function mapFor(photo: File, photos: File[], maps: File[]): File | undefined {
  const stems = [stemOf(photo.name), stemOf(photo.name).replace(colourSuffix, "")];
  const named = maps.find((map) => stems.includes(stemOf(map.name).replace(depthSuffix, "")));
  return named ?? (photos.length === 1 && maps.length === 1 ? maps[0] : undefined);
}

export function openFiles(files: File[]): Promise<void> {
  const [first] = files;
  if (!first) return Promise.resolve();
  if (depthQuestion.value) {
    depthQuestion.value.answer({ kind: isModel(first) ? "model" : "map", file: first });
    return Promise.resolve();
  }
  return inTurn(async (opening) => {
    const model = files.find(isModel);
    const pictures = files.filter((file) => !isModel(file) && !isProject(file) && !isMusic(file));
    // A name that ends in "depth" is a photo's, unless there is a photo for it to go with.
    const isLoneMap = pictures.length === 1 && !work.isSample.value;
    const others = pictures.filter((file) => !isDepthMap(file));
    const named = pictures.filter(isDepthMap);
    const maps = named.filter((map) => isLoneMap || others.some((photo) => mapFor(photo, others, named) === map));
    const photos = pictures
      .filter((file) => !maps.includes(file))
      .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    const steps = new Map<File, () => Promise<void>>();
    for (const file of files.filter(isProject)) steps.set(file, () => openProject(opening, file));
    for (const file of photos)
      steps.set(file, () =>
        opening.addPhoto(file, { map: mapFor(file, photos, maps), model, startsAnew: work.isSample.value }),
      );
    for (const file of photos.length > 0 ? [] : [...maps, ...(model ? [model] : [])])
      steps.set(file, () => opening.replaceDepth(file));
    for (const file of files.filter(isMusic)) steps.set(file, () => addMusic(file));

    for (const [index, [file, step]] of [...steps].entries()) {
      opening.show(`Opening ${file.name}`, steps.size > 1 ? index / steps.size : undefined);
      // One bad file does not cost the others.
      await step().catch((error: unknown) =>
        error instanceof Cancelled || isCrash(error) ? Promise.reject(error as Error) : report(error),
      );
    }
  });
}

export function openDepth(file: File): Promise<void> {
  return inTurn((opening) => {
    opening.show(`Opening ${file.name}`);
    return opening.replaceDepth(file);
  });
}

interface Offered {
  address: string;
  name: string;
  version?: string;
}

async function fetched({ address, name }: Offered): Promise<File> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error(`“${name}” could not be loaded. Choose a photo of your own.`);
  return new File([await response.blob()], name);
}

function openAnew(input: Offered, depth?: Offered, kind?: string): Promise<void> {
  return inTurn(async (opening) => {
    const earlier = ownWork();
    opening.show(kind ? "Opening the sample" : `Opening ${input.name}`);
    const [file, map] = await Promise.all([fetched(input), depth && fetched(depth)]);
    await (isProject(file) ? openProject(opening, file) : opening.addPhoto(file, { map, kind, startsAnew: true }));
    if (!kind) work.remember("localInput", JSON.stringify([input, depth]));
    offerWayBack(earlier);
  });
}

export function openSample(): Promise<void> {
  const [photo, depth] = ["sample.webp", "sample_depth.png"].map((name) => ({ address: name, name }));
  return openAnew(photo!, depth, "sample");
}

/** Opens what `oriel studio` was given, unless the work that was brought back began with it. */
export async function openFirst(): Promise<void> {
  type Local = { input?: Offered; depth?: Offered; model?: typeof modelSource.value };
  const { input, depth, model } = await fetch("local.json")
    .then((response) => response.json() as Promise<Local>)
    .catch((): Local => ({}));
  if (model) modelSource.value = model;
  const isNew = work.remembered.localInput !== JSON.stringify([input, depth]) || work.isSample.value;
  if (input && isNew) await openAnew(input, depth);
  if (work.project.value) return;
  const failure = notice.value;
  await openSample();
  notice.value ??= failure;
}
