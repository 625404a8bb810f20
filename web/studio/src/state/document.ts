// The project that is being edited, its history, and their copy in the browser's storage.

import { batch, computed, signal } from "@preact/signals";
import { createStore, delMany, entries, set, setMany } from "idb-keyval";

import type { Assets, DepthModel, Music, Photo } from "../assets.ts";
import type { Project, Shot } from "../project.ts";
import { notice } from "./status.ts";

interface History {
  past: Project[];
  present?: Project;
  future: Project[];
}

const mostUndos = 100;
/** Changes to one control count as one, until it has rested for this long. */
const restMs = 800;

const storage = createStore("oriel-studio", "work");
const history = signal<History>({ past: [], future: [] });
const chosenShot = signal(0);
let lastEdit = { control: "", timeMs: 0 };
let hasWarned = false;

export const assets: Assets = { photos: {}, music: {} };
/** What is remembered beside the project. */
export const remembered: { model?: DepthModel; localInput?: string } = {};

export const project = computed(() => history.value.present);
export const canUndo = computed(() => history.value.past.length > 0);
export const canRedo = computed(() => history.value.future.length > 0);
export const shotIndex = computed(() => Math.min(chosenShot.value, (project.value?.shot.length ?? 1) - 1));
export const shot = computed(() => project.value?.shot[shotIndex.value]);
export const isSample = computed(() => project.value?.shot.every(({ input }) => input.startsWith("sample/")) ?? true);
/** While it is above 0, closing the page would lose something. */
export const unsavedWrites = signal(0);

async function written(write: () => Promise<void>): Promise<void> {
  unsavedWrites.value++;
  try {
    await write();
  } catch {
    const text = "This browser has no room to keep your work. Save the project before you close the page.";
    if (!hasWarned) notice.value = { text, isFailure: true };
    hasWarned = true;
  } finally {
    unsavedWrites.value--;
  }
}

function record(next: History): void {
  history.value = next;
  void written(() => set("history", next, storage));
}

export function selectShot(index: number): void {
  chosenShot.value = index;
}

export function setProject(next: Project, control = ""): void {
  const { past, present } = history.value;
  const goesOn = control !== "" && control === lastEdit.control && performance.now() - lastEdit.timeMs < restMs;
  lastEdit = { control, timeMs: performance.now() };
  record({ past: goesOn || !present ? past : [...past, present].slice(-mostUndos), present: next, future: [] });
}

export function editProject(change: Partial<Project>, control?: string): void {
  setProject({ ...project.value!, ...change }, control);
}

export function editShot(change: Partial<Shot>, index = shotIndex.value, control = ""): void {
  const shots = project.value!.shot;
  editProject({ shot: shots.with(index, { ...shots[index]!, ...change }) }, control && `${index} ${control}`);
}

/** For a control that is dragged or typed in. */
export function adjustShot(change: Partial<Shot>): void {
  editShot(change, shotIndex.value, Object.keys(change).join());
}

export function moveShot(from: number, to: number): void {
  const shots = project.value!.shot;
  batch(() => {
    editProject({ shot: shots.toSpliced(from, 1).toSpliced(to, 0, shots[from]!) });
    selectShot(to);
  });
}

export function undo(): void {
  const { past, present, future } = history.value;
  lastEdit.control = "";
  if (past.length > 0) record({ past: past.slice(0, -1), present: past.at(-1), future: [present!, ...future] });
}

export function redo(): void {
  const { past, present, future } = history.value;
  if (future.length > 0) record({ past: [...past, present!], present: future[0], future: future.slice(1) });
}

/** Writes are made in order, so these are in storage before any project that names them. */
export function addAssets({ photos = {}, music = {} }: Partial<Assets>): void {
  Object.assign(assets.photos, photos);
  Object.assign(assets.music, music);
  void written(() => setMany([...Object.entries(photos), ...Object.entries(music)], storage));
}

export function remember<Key extends keyof typeof remembered>(key: Key, value: (typeof remembered)[Key]): void {
  remembered[key] = value;
  void written(() => set(key, value, storage));
}

/** Those that a project needs, which are all that a worker should be sent. */
export function photosOf({ shot: shots }: Project): Assets["photos"] {
  return Object.fromEntries(shots.map(({ input }) => [input, assets.photos[input]!]));
}

const pathsOf = (each: Project): string[] => [
  ...each.shot.map(({ input }) => input),
  ...(each.audio ? [each.audio] : []),
];

/** Brings back the last visit's work, and deletes the files that not even its history names. */
export async function restore(): Promise<void> {
  const stored = new Map(await entries<string, unknown>(storage).catch(() => []));
  Object.assign(remembered, { model: stored.get("model"), localInput: stored.get("localInput") });
  const { past = [], present, future = [] } = (stored.get("history") ?? {}) as Partial<History>;
  const isWhole = (each: Project): boolean => pathsOf(each).every((path) => stored.has(path));
  const whole = [...past, ...(present ? [present] : [])].filter(isWhole);
  const redone = future.filter(isWhole);
  const named = new Set([...whole, ...redone].flatMap(pathsOf));
  for (const path of named) {
    if (path.startsWith("music/")) assets.music[path] = stored.get(path) as Music;
    else assets.photos[path] = stored.get(path) as Photo;
  }
  void written(() =>
    delMany(
      [...stored.keys()].filter((key) => key.includes("/") && !named.has(key)),
      storage,
    ),
  );
  history.value = { past: whole.slice(0, -1), present: whole.at(-1), future: redone };
}
