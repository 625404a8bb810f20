// A button that runs a camera or a headset until it is pressed again.

import { canBePressed, causeOf, make } from "./dom.ts";

type State = { is: "off" } | { is: "starting" | "on"; run: AbortController };

/** Goes on until `signal` ends it, and calls `started` once it is under way. */
export type Work = (signal: AbortSignal, started: () => void) => Promise<void>;

interface ToggleHost {
  changed(): void;
  fail(message: string): void;
}

/** No event says that a button has been covered or has faded. */
const sightCheckMs = 250;

export class Toggle {
  readonly button: HTMLButtonElement;
  #state: State = { is: "off" };
  readonly #host: ToggleHost;

  constructor(label: string, work: Work, host: ToggleHost) {
    this.#host = host;
    this.button = make("button", { textContent: label, hidden: true, ariaPressed: "false" });
    this.button.addEventListener("click", () => (this.state === "off" ? void this.#start(work) : this.stop()));
  }

  get state(): State["is"] {
    return this.#state.is;
  }

  /** Shows or hides the button. Nothing runs without it. */
  offer(offered: boolean): void {
    this.button.hidden = !offered;
    if (!offered) this.stop();
  }

  stop(): void {
    const state = this.#state;
    if (state.is === "off") return;
    state.run.abort();
    this.#enter({ is: "off" });
  }

  /** For a camera, which must not run where the visitor cannot see how to stop it. */
  stopOutOfSight(signal: AbortSignal): void {
    const timer = setInterval(() => canBePressed(this.button) || this.stop(), sightCheckMs);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", () => document.hidden && this.stop(), { signal });
  }

  #enter(state: State): void {
    this.#state = state;
    this.button.ariaPressed = String(state.is !== "off");
    this.button.ariaBusy = String(state.is === "starting");
    this.#host.changed();
  }

  async #start(work: Work): Promise<void> {
    const run = new AbortController();
    const started = () => {
      if (!run.signal.aborted && this.state === "starting") this.#enter({ is: "on", run });
    };
    this.#enter({ is: "starting", run });
    const failure = await work(run.signal, started).then(() => null, causeOf);
    if (run.signal.aborted) return;
    this.stop();
    if (failure !== null) this.#host.fail(`${this.button.textContent} is not available: ${failure}`);
  }
}
