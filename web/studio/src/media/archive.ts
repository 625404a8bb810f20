// A project with all of its files, as a .zip.

import { encode } from "fast-png";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { parse } from "smol-toml";

import type { Assets, StoredDepth } from "../assets.ts";
import { mostShots, nameOf, newPath, type Project, type Shot, stemOf, textOf } from "../project.ts";
import { readDepthMap } from "./depth.ts";
import { readPhoto } from "./pictures.ts";

const projectFile = "project.toml";
const mostUnpackedBytes = 1.5e9;
const heading = `# Made in Oriel Studio. To render it: oriel render ${projectFile} -o clip.mp4\n`;

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

async function pngOf({ width, height, bits, data }: StoredDepth): Promise<Uint8Array> {
  const words = new Uint16Array(await data.arrayBuffer());
  return encode({ width, height, channels: 1, depth: bits, data: bits === 8 ? new Uint8Array(words) : words });
}

export async function pack(project: Project, { photos, music }: Assets): Promise<Blob> {
  const files: Record<string, Uint8Array> = { [projectFile]: strToU8(heading + textOf(project)) };
  for (const { input, depth } of project.shot) {
    files[input] = await bytesOf(photos[input]!.file);
    files[depth] = await pngOf(photos[input]!.depth);
  }
  if (project.audio) files[project.audio] = await bytesOf(music[project.audio]!.file);
  // Photos and music are compressed already.
  return new Blob([zipSync(files, { level: 0 })], { type: "application/zip" });
}

/** As far as the page itself relies on it. The engine checks the rest. */
function isStudioProject(value: unknown): value is Project {
  const { size, fps, audio = "", stereo, shot } = value as Partial<Project>;
  const isList = (list: unknown): list is object[] => Array.isArray(list);
  const isStudioShot = ({ input, depth, duration, focus_at, fit, repair = [], overlay = [] }: Partial<Shot>): boolean =>
    [input, depth, fit].every((text) => typeof text === "string") &&
    typeof duration === "number" &&
    [focus_at, repair, overlay].every(isList) &&
    overlay.length <= 1 &&
    overlay.every((title) => typeof title.text === "string" && isList(title.at ?? []));
  const hasFrame = typeof size === "string" && /^\d+x\d+$/.test(size) && typeof fps === "number" && !stereo;
  return (
    hasFrame &&
    typeof audio === "string" &&
    isList(shot) &&
    shot.length > 0 &&
    shot.length <= mostShots &&
    shot.every(isStudioShot)
  );
}

export async function unpack(archive: File): Promise<{ project: Project; assets: Assets }> {
  const refusal = new Error(`“${archive.name}” is damaged, or is not a project that the studio has saved.`);
  let files: Record<string, Uint8Array>;
  let folder: string;
  let project: unknown;
  try {
    let total = 0;
    files = unzipSync(await bytesOf(archive), { filter: (file) => (total += file.originalSize) <= mostUnpackedBytes });
    // Someone who unpacks it and packs it again gets a folder round it.
    folder = Object.keys(files)
      .find((path) => nameOf(path) === projectFile)!
      .slice(0, -projectFile.length);
    project = parse(strFromU8(files[folder + projectFile]!));
  } catch {
    throw refusal;
  }
  if (!isStudioProject(project)) throw refusal;

  const fileAt = (path: string): File => {
    if (!Object.hasOwn(files, folder + path))
      throw new Error(`“${archive.name}” lacks “${path}”, which its project needs.`);
    return new File([files[folder + path] as Uint8Array<ArrayBuffer>], nameOf(path));
  };
  // New paths, since a path stands for the same pixels for as long as the page remembers it.
  const assets: Assets = { photos: {}, music: {} };
  for (const shot of project.shot) {
    const photo = { ...(await readPhoto(fileAt(shot.input))), depth: await readDepthMap(fileAt(shot.depth)) };
    shot.input = newPath("photos", nameOf(shot.input), photo.extension);
    shot.depth = `${stemOf(shot.input)}_depth.png`;
    assets.photos[shot.input] = photo;
  }
  if (project.audio) {
    const file = fileAt(project.audio);
    project.audio = newPath("music", file.name);
    assets.music[project.audio] = { file };
  }
  // `textOf` adds these for as long as there is music.
  Object.assign(project, { sequence: undefined, audio_fade: undefined });
  return { project, assets };
}
