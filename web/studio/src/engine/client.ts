// The page's side of a worker.

import { type Remote, wrap } from "comlink";

import type { Jobs, Setup } from "./worker.ts";

export class Cancelled extends Error {}

/** The engine stops when it cannot have more memory, and cannot be used after that. */
export const isCrash = (error: unknown): boolean => error instanceof Error && error.name === "RuntimeError";

export function messageOf(error: unknown): string {
  if (isCrash(error)) return "This device ran out of memory. Try a smaller size, or fewer photos.";
  return error instanceof Error ? error.message : String(error);
}

export class EngineWorker {
  readonly #worker = new Worker(new URL("worker.js", location.href), { type: "module" });
  readonly #jobs = wrap<Jobs>(this.#worker);
  readonly #waiting = new Set<(reason: Error) => void>();
  #end: Error | undefined;

  constructor({ sidePx = 0, depthSidePx, cores = navigator.hardwareConcurrency }: Partial<Setup> = {}) {
    this.#worker.addEventListener("error", () => {
      this.close(new Error("The engine stopped, or could not be loaded. Check your connection, and reload the page."));
    });
    void this.#jobs.start({ sidePx, depthSidePx, cores });
  }

  /** Fails with `Cancelled` if the worker is closed first. */
  run<Result>(job: (jobs: Remote<Jobs>) => Promise<Result>): Promise<Result> {
    if (this.#end) return Promise.reject(this.#end);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      void job(this.#jobs)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  close(reason: Error = new Cancelled()): void {
    this.#end ??= reason;
    this.#worker.terminate();
    for (const reject of this.#waiting) reject(reason);
  }
}
