import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { formatVersion, type SceneExtras } from "./format.ts";
import { panoramaShow, photoShow } from "./layers.ts";
import { modelShow } from "./model.ts";
import type { Show } from "./show.ts";

export async function loadShow(address: string, signal: AbortSignal): Promise<Show> {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  const bytes = await response.arrayBuffer();
  // Many hosts answer a wrong address with a page.
  if (bytes.byteLength < 12 || new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") throw new Error("it is not a GLB file");
  if (new DataView(bytes).getUint32(8, true) > bytes.byteLength) throw new Error("it is cut short");
  const gltf = await new GLTFLoader().parseAsync(bytes, "");
  const extras = gltf.scene.userData.oriel as SceneExtras | undefined;
  if (!extras) throw new Error("it was not made by `oriel export`");
  if (extras.version > formatVersion) throw new Error("it needs a newer player");
  switch (extras.kind) {
    case "photo":
      return photoShow(gltf.scene, extras);
    case "panorama":
      return panoramaShow(gltf.scene, extras);
    case "model":
      return modelShow(gltf, extras);
  }
}
