// Runs a depth network. The engine says what it takes and gives.

import type * as Runtime from "onnxruntime-web";

import type { DepthModel, StoredDepth } from "../assets.ts";
import type { Engine } from "../engine/module.ts";
import { storedDepth } from "./depth.ts";

async function loadRuntime(): Promise<typeof Runtime> {
  try {
    const runtime = (await import(new URL("onnxruntime.js", location.href).href)) as typeof Runtime;
    if (runtime.env.wasm.wasmBinary) return runtime;
    // Fetched here, so that a failed download is not taken for a bad model.
    const response = await fetch("onnxruntime.wasm");
    if (!response.ok) throw new Error(response.statusText);
    runtime.env.wasm.wasmBinary = await response.arrayBuffer();
    runtime.env.wasm.numThreads = crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, 8) : 1;
    runtime.env.logLevel = "error";
    return runtime;
  } catch {
    throw new Error("The program that runs depth models could not be loaded. Check your connection, and try again.");
  }
}

export async function estimateDepth(engine: Engine, colour: ImageData, model: DepthModel): Promise<StoredDepth> {
  const runtime = await loadRuntime();
  let session: Runtime.InferenceSession | undefined;
  try {
    session = await runtime.InferenceSession.create(await model.file.arrayBuffer());
    const [input, ...others] = session.inputMetadata;
    if (!input?.isTensor || others.length > 0) throw new Error("it does not take one picture");
    const axes = input.shape.map((axis) => (typeof axis === "number" ? axis : -1));
    const planes = engine.networkInput(model.name, input.name, axes, colour);
    const shape = [...axes.slice(3).map(() => 1), 3, planes.height, planes.width];
    const wanted = session.outputNames.find((name) => name === "predicted_depth") ?? session.outputNames[0]!;
    const { dims, data } = (await session.run({ [input.name]: new runtime.Tensor(planes.data, shape) }, [wanted]))[
      wanted
    ]!;
    const [height = 0, width = 0] = dims.slice(-2);
    if (!(data instanceof Float32Array) || height < 2 || width * height !== data.length)
      throw new Error("it does not give one map");
    return storedDepth(engine.networkOutput({ width, height, data }));
  } catch (cause) {
    throw new Error(
      `“${model.name}” could not be run as a depth model. It must be one ONNX file that takes a picture and gives a map.`,
      { cause },
    );
  } finally {
    await session?.release();
  }
}
