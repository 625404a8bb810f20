import "./studio.css";

import { render } from "preact";

import { restore, unsavedWrites } from "./state/document.ts";
import { openFirst } from "./state/opening.ts";
import { startMusic } from "./state/player.ts";
import { startPreview } from "./state/preview.ts";
import { saveState } from "./state/saving.ts";
import { startThumbnails } from "./state/thumbnails.ts";
import { App, Apology } from "./ui/app.tsx";

/** A module whose one function makes a vector. */
const simdTrial = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

async function start(): Promise<never> {
  render(<App />, document.body);
  startPreview();
  await restore();
  startMusic();
  startThumbnails();
  addEventListener("beforeunload", (event) => {
    if (unsavedWrites.value > 0 || saveState.value?.step === "working") event.preventDefault();
  });
  // A private window may have no service workers, and then works only online.
  navigator.serviceWorker?.register(crossOriginIsolated ? "offline.js?threads" : "offline.js").catch(() => undefined);
  await openFirst();
  // The lock is held until the page closes.
  return new Promise(() => undefined);
}

if (!globalThis.OffscreenCanvas || !globalThis.WebAssembly?.validate(new Uint8Array(simdTrial))) {
  render(
    <Apology title="This browser is too old for the studio">
      Update it, or open this page in a current Chrome, Edge, Firefox or Safari.
    </Apology>,
    document.body,
  );
} else if (!isSecureContext) {
  render(
    <Apology title="The studio needs a secure address">
      Open it with https://, or on this machine with “oriel studio”.
    </Apology>,
    document.body,
  );
} else {
  // Two tabs would each save over the other's work. After a reload, the old page may hold the lock for a moment.
  const waiting = setTimeout(() => {
    render(
      <Apology title="The studio is open in another tab">
        Go on there, or close it, and your work will appear here.
      </Apology>,
      document.body,
    );
  }, 500);
  void navigator.locks.request("oriel-studio", () => {
    clearTimeout(waiting);
    return start();
  });
}
