// The calls of apps/studio/exports.cpp.

import type { Point, Size } from "../project.ts";

export interface DepthValues extends Size {
  data: Float32Array;
}

export interface PlacedTitle {
  at: Point;
  size: Point;
  inverseDistance: number;
}

export interface SceneInfo {
  /** In 1/m. */
  farthest: number;
  nearest: number;
  focus: number;
  /** The share of the frame that the picture takes. */
  picture: Point;
  titles: PlacedTitle[];
}

export interface Timeline {
  duration: number;
  frames: number;
  step: number;
  shots: { start: number; end: number; transition: number; scene: SceneInfo | null }[];
}

export interface Survey {
  fov: number;
  focus: Point;
  /** From -1 to 1: how far the bottom stands in front of the top, as it does in most photos. */
  likeness: number;
}

type Call = (...values: number[]) => number;
type Module = Record<`_oriel_${string}`, Call> & {
  _malloc: Call;
  _free: Call;
  UTF8ToString(address: number): string;
  wasmMemory: WebAssembly.Memory;
};
type Argument = number | string | ArrayBufferView;
type Located = Size & { address: number };

const pictureArguments = ({ data, width, height }: ImageData | DepthValues): Argument[] => [data, width, height];

export class Engine {
  readonly #module: Module;

  private constructor(module: Module) {
    this.#module = module;
  }

  static async load(cores: number): Promise<Engine> {
    const address = new URL(crossOriginIsolated ? "engine-threads.js" : "engine.js", location.href).href;
    const script = (await import(address)) as { default: (options: object) => Promise<Module> };
    return new Engine(await script.default({ cores }));
  }

  addPhoto(name: string, colour: ImageData, depth: DepthValues): void {
    this.#call("add_photo", name, ...pictureArguments(colour), ...pictureArguments(depth));
  }

  removePhoto(name: string): void {
    this.#call("remove_photo", name);
  }

  addLettering(text: string, font: string, picture: ImageData, fontPx: number): void {
    this.#call("add_lettering", text, font, ...pictureArguments(picture), fontPx);
  }

  prepare(text: string, sidePx: number, first: number, end: number): Timeline {
    return this.#ask("prepare", text, sidePx, first, end);
  }

  draw(timeS: number, sidePx = 0): ImageData {
    const { address, width, height } = this.#ask<Located>("draw", timeS, sidePx);
    return new ImageData(new Uint8ClampedArray(this.#memory, address, 4 * width * height).slice(), width, height);
  }

  /** A shot's inverse depth, with its repairs. */
  depth(shot: number): DepthValues {
    return this.#values(this.#ask("depth", shot));
  }

  pointUnder(shot: number, timeS: number, point: Point): Point {
    return this.#ask("point_under", shot, timeS, ...point);
  }

  survey(colour: ImageData, depth: DepthValues): Survey {
    return this.#ask("survey", ...pictureArguments(colour), ...pictureArguments(depth));
  }

  /** Three planes. An axis of any length is -1. */
  networkInput(file: string, input: string, axes: number[], colour: ImageData): DepthValues {
    const shape = [Int32Array.from(axes), axes.length];
    return this.#values(this.#ask("network_input", file, input, ...shape, ...pictureArguments(colour)), 3);
  }

  networkOutput(output: DepthValues): DepthValues {
    return this.#values(this.#ask("network_output", ...pictureArguments(output)));
  }

  get #memory(): ArrayBuffer {
    return this.#module.wasmMemory.buffer;
  }

  #values({ address, width, height }: Located, planes = 1): DepthValues {
    return { width, height, data: new Float32Array(this.#memory, address, planes * width * height).slice() };
  }

  #copyIn(value: string | ArrayBufferView): number {
    const view = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    const address = this.#module._malloc(view.byteLength);
    if (address === 0) throw new WebAssembly.RuntimeError("out of memory");
    new Uint8Array(this.#memory).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), address);
    return address;
  }

  #call(name: string, ...values: Argument[]): number {
    const numbers = values.map((value) => (typeof value === "number" ? value : this.#copyIn(value)));
    const result = this.#module[`_oriel_${name}`]!(...numbers);
    for (const [index, number] of numbers.entries()) if (typeof values[index] !== "number") this.#module._free(number);
    return result;
  }

  #ask<Answer>(name: string, ...values: Argument[]): Answer {
    const succeeded = this.#call(name, ...values);
    const text = this.#module.UTF8ToString(this.#call("text"));
    if (!succeeded) throw new Error(text);
    return JSON.parse(text) as Answer;
  }
}
