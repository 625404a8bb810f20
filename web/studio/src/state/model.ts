// Where depth comes from when a photo has none: a model that is at hand, or whatever the person chooses.

import { signal } from "@preact/signals";

import type { DepthModel } from "../assets.ts";
import { Cancelled } from "../engine/client.ts";

export interface ModelSource {
  address: string;
  name: string;
  /** 0 if it is not known. */
  megabytes: number;
  /** Whether `oriel studio` has it already. */
  isHeld?: boolean;
}

/** The default of `oriel models`, at the same revision. */
export const modelSource = signal<ModelSource>({
  address:
    "https://huggingface.co/onnx-community/depth-anything-v2-small/resolve/4472b7362082ad9968fee890ca0f1e5aca36b93d/onnx/model.onnx",
  name: "depth-anything-v2-small",
  megabytes: 99,
});

export type DepthAnswer = { kind: "download" } | { kind: "model" | "map"; file: File };

export interface DepthQuestion {
  name: string;
  picture: string;
  /** Why the last answer did not work. */
  failure?: string;
  answer: (answer: DepthAnswer) => void;
  cancel: () => void;
}

export const depthQuestion = signal<DepthQuestion | undefined>();

export async function askForDepth(name: string, thumbnail: Blob, failure?: string): Promise<DepthAnswer> {
  const picture = URL.createObjectURL(thumbnail);
  try {
    return await new Promise((answer, reject) => {
      depthQuestion.value = { name, picture, failure, answer, cancel: () => reject(new Cancelled()) };
    });
  } finally {
    depthQuestion.value = undefined;
    URL.revokeObjectURL(picture);
  }
}

export async function downloadModel(signal: AbortSignal, onProgress: (done: number) => void): Promise<DepthModel> {
  const { address, name, megabytes } = modelSource.value;
  let reason = "Check your connection";
  try {
    const response = await fetch(address, { signal, credentials: "omit" });
    if (!response.ok) {
      reason = `The server answered ${response.status}`;
      throw new Error(reason);
    }
    const total = Number(response.headers.get("Content-Length")) || megabytes * 1e6;
    let received = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, next) {
        onProgress(Math.min(1, (received += chunk.length) / total));
        next.enqueue(chunk);
      },
    });
    return { name, file: await new Response(response.body!.pipeThrough(counter)).blob() };
  } catch {
    if (signal.aborted) throw new Cancelled();
    throw new Error(`The model could not be downloaded. ${reason}. Try again, or use a file of your own.`);
  }
}
