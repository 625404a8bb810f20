// One element's scene, from its address to a show and back. Only a scene that is wanted takes memory.

import { causeOf } from "./dom.ts";
import type { SceneExtras } from "./format.ts";
import { fetchGlb, type Glb, openGlb } from "./glb.ts";
import { holdShow, releaseShow } from "./painter.ts";
import type { Show } from "./show.ts";

/** `glb` is the file of a scene that has been shown before, which is not fetched again. */
type State =
  | { is: "idle"; glb?: Glb }
  | { is: "loading"; glb?: Glb; run: AbortController }
  | { is: "ready"; glb: Glb; show: Show }
  | { is: "failed" };

interface LoaderHost {
  changed(): void;
  loaded(): void;
  fail(message: string): void;
}

export class Loader {
  /** Known as soon as the start of the file has come. */
  extras: SceneExtras | null = null;
  #state: State = { is: "idle" };
  #address = "";
  readonly #host: LoaderHost;

  constructor(host: LoaderHost) {
    this.#host = host;
  }

  get state(): State["is"] {
    return this.#state.is;
  }

  get show(): Show | null {
    return this.#state.is === "ready" ? this.#state.show : null;
  }

  /** Returns whether it starts afresh, as it also does for an address that failed. */
  setAddress(address: string): boolean {
    if (address === this.#address && this.state !== "failed") return false;
    [this.#address, this.extras] = [address, null];
    this.#enter({ is: "idle" });
    return true;
  }

  setWanted(wanted: boolean): void {
    const state = this.#state;
    if (wanted && state.is === "idle" && this.#address) void this.#load(state.glb);
    if (!wanted && (state.is === "loading" || state.is === "ready")) this.#enter({ is: "idle", glb: state.glb });
  }

  #enter(state: State): void {
    if (this.#state.is === "loading") this.#state.run.abort();
    if (this.#state.is === "ready") releaseShow(this.#state.show);
    this.#state = state;
  }

  async #load(stored?: Glb): Promise<void> {
    const run = new AbortController();
    const described = (extras: SceneExtras) => {
      if (run.signal.aborted) return;
      this.extras = extras;
      this.#host.changed();
    };
    this.#enter({ is: "loading", glb: stored, run });
    try {
      const glb = stored ?? (await fetchGlb(this.#address, described, run.signal));
      const show = await openGlb(glb);
      if (run.signal.aborted) return releaseShow(show);
      holdShow(show, () => this.#host.changed());
      this.#enter({ is: "ready", glb, show });
    } catch (error) {
      if (run.signal.aborted) return;
      this.#enter({ is: "failed" });
      return this.#host.fail(`The scene could not be loaded: ${causeOf(error)}`);
    }
    this.#host.changed();
    if (!stored) this.#host.loaded();
  }
}
