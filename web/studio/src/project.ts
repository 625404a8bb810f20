// The project, in the names and the form of the file that `oriel render` reads. docs/projects.md describes it.

import { stringify } from "smol-toml";

export type Point = [x: number, y: number];

export interface Size {
  width: number;
  height: number;
}

export const motions = {
  sway: "Sway",
  orbit: "Orbit",
  circle: "Circle",
  vertical: "Rise",
  zoom: "Zoom",
  "dolly-zoom": "Dolly zoom",
  "push-in": "Push in",
  "pull-out": "Pull out",
  "ken-burns": "Ken Burns",
  handheld: "Handheld",
} as const;
export type Motion = keyof typeof motions;

export const transitions = { dissolve: "Dissolve", depth: "Through depth", dip: "Dip to black", cut: "Cut" } as const;
export type Transition = keyof typeof transitions;

/** What leaves a picture as it is. */
export const plainLook = { exposure: 0, contrast: 1, saturation: 1, warmth: 0, fog: 0, vignette: 0 };
export type Look = typeof plainLook;

export interface Repair {
  make: "nearer" | "farther" | "level" | "rigid" | "smooth" | "sky";
  stroke: Point[];
  radius: number;
  point?: Point;
}

export interface Title {
  text: string;
  font?: string;
  at?: Point;
  size?: number;
  stand?: "behind-subject" | "in-front";
  distance?: number;
  colour?: string;
}

export interface Shot extends Partial<Look> {
  input: string;
  depth: string;
  // `oriel render` would otherwise take these from the photo's tags and from the faces in it.
  depth_kind: "disparity";
  projection: "perspective";
  fov: number;
  focus_at: Point;
  fit: "cover" | "contain";

  motion: Motion;
  duration: number;
  intensity?: number;
  reverse?: boolean;
  defocus?: number;
  invert_depth?: boolean;
  transition?: Transition;
  repair?: Repair[];
  overlay?: Title[];
}

export interface Project {
  version: 1;
  size: string;
  fps: number;
  audio?: string;
  stereo?: string;
  shot: Shot[];
}

/** The preview holds them all, in the 2 GB that the engine can have. */
export const mostShots = 24;
export const mostRepairs = 200;

export const durationOf = (project: Project): number => project.shot.reduce((sum, shot) => sum + shot.duration, 0);

export const musicFadeS = (project: Project): number => Math.min(2, durationOf(project) / 3);

export function textOf(project: Project): string {
  const shot = project.shot.map((each, index) => ({
    ...each,
    transition: index > 0 ? each.transition : undefined,
    repair: each.repair?.length ? each.repair : undefined,
    overlay: titlesOf(each).length ? titlesOf(each) : undefined,
  }));
  // Only in a sequence does music fade out and repeat.
  const music = project.audio ? { sequence: true, audio_fade: musicFadeS(project) } : {};
  return stringify({ ...project, ...music, shot });
}

/** A title may be blank while it is being typed. */
export const titlesOf = (shot: Shot): Title[] => (shot.overlay ?? []).filter((title) => title.text.trim() !== "");

export function sizeOf(project: Project): Size {
  const [width = 1, height = 1] = project.size.split("x").map(Number);
  return { width, height };
}

export const aspectOf = ({ width, height }: Size): number => width / height;

export const differInShape = (a: Size, b: Size, factor: number): boolean =>
  Math.abs(Math.log(aspectOf(a) / aspectOf(b))) > Math.log(factor);

/** The largest frame of this shape that fits a 16:9 screen of so many lines, held either way. */
export function frameFor(aspect: number, lines = 1080): string {
  const length = Math.max(aspect, 1 / aspect);
  const short = Math.min(lines, (lines * 16) / 9 / length);
  const sides = [short * length, short].map((side) => Math.max(2, 2 * Math.round(side / 2)));
  return (aspect >= 1 ? sides : sides.reverse()).join("x");
}

/** Enough decimals for a pixel of a 4K frame. */
export const rounded = (value: number): number => Number(value.toFixed(4));

/** A folder of its own keeps two files of one name apart. The name is one that any system can unpack. */
export function newPath(kind: string, name: string, extension = /\.(\w{1,5})$/.exec(name)?.[1] ?? "bin"): string {
  const stem = stemOf(name).replace(/[\p{C}\\/:*?"<>|]/gu, "_");
  const folder = Math.random().toString(36).slice(2, 8);
  return `${kind}/${folder}/${[...stem].slice(0, 50).join("") || kind}.${extension}`;
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const stemOf = (name: string): string => name.replace(/\.[^.]*$/, "");
