import { signal } from "@preact/signals";
import { Clapperboard, FolderArchive, Glasses, Image, type LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { durationOf } from "../project.ts";
import { project } from "../state/document.ts";
import { isHeld } from "../state/player.ts";
import { frameToSave, save, type SaveChoice, type SaveState, saveState } from "../state/saving.ts";
import { Choices, Dialog, Failure, optionsOf, percent, Progress } from "./controls.tsx";

const kinds: Record<SaveChoice["kind"], [label: string, icon: LucideIcon, action: string]> = {
  video: ["Video", Clapperboard, "Save the video"],
  still: ["Still", Image, "Save the still"],
  stereo: ["Stereo", Glasses, "Save the picture"],
  project: ["Project", FolderArchive, "Save the project"],
};
const sizes = Object.entries({ "360p": 360, "720p": 720, "1080p": 1080, "4K": 2160 }).map(([label, value]) => ({
  label,
  value,
}));
const formats = optionsOf({ mp4: "MP4", webm: "WebM" });
const stereoLayouts = optionsOf({
  "side-by-side": "Side by side",
  "cross-eye": "Cross-eyed",
  anaglyph: "Red and cyan",
});

const choice = signal<SaveChoice>({ kind: "video", lines: 1080, format: "mp4", stereo: "side-by-side" });
const close = (): void => (saveState.value = undefined);

function Options({ failure }: { failure?: string }): JSX.Element {
  const { kind, lines, format, stereo } = choice.value;
  const change = (part: Partial<SaveChoice>): void => void (choice.value = { ...choice.value, ...part });
  const options = Object.entries(kinds).map(([value, [label, Icon]]) => ({
    value: value as SaveChoice["kind"],
    label,
    picture: <Icon size={20} />,
  }));
  const frame = frameToSave(lines).replace("x", " × ");
  const summary = {
    video: `${frame}, ${durationOf(project.value!)} s${project.value!.audio ? ", with music" : ""}.`,
    still: `A PNG of the moment at the playhead, ${frame}.`,
    stereo: `A PNG of the moment at the playhead, ${frame} for each eye.`,
    project: "A .zip with your photos and every setting. Open it here again, or unpack it for “oriel render”.",
  }[kind];
  const lacksEncoder = kind === "video" && !("VideoEncoder" in globalThis);
  const noEncoder =
    "This browser has no video encoder. Save the project, and open it in a current Chrome, Edge, Firefox or Safari.";
  return (
    <>
      <Choices label="As" look="tiles" options={options} value={kind} onChange={(next) => change({ kind: next })} />
      <Choices label="Size" options={sizes} value={lines} onChange={(next) => change({ lines: next })} />
      {kind === "video" && (
        <Choices label="Format" options={formats} value={format} onChange={(next) => change({ format: next })} />
      )}
      {kind === "stereo" && (
        <Choices label="Layout" options={stereoLayouts} value={stereo} onChange={(next) => change({ stereo: next })} />
      )}
      <p class="hint">{summary}</p>
      <Failure>{lacksEncoder ? noEncoder : failure}</Failure>
      <div class="row">
        <button onClick={close}>Close</button>
        <button class="primary" disabled={lacksEncoder} onClick={() => void save(choice.value)}>
          {kinds[kind][2]}
        </button>
      </div>
    </>
  );
}

function Working({ done, leftS, cancel }: SaveState & { step: "working" }): JSX.Element {
  const left =
    leftS === undefined
      ? ""
      : leftS > 90
        ? `, about ${Math.round(leftS / 60)} minutes left`
        : `, about ${Math.ceil(leftS)} s left`;
  return (
    <>
      <Progress label="Saving" done={done} />
      <p class="hint">
        {done === undefined ? "Preparing the photo at full size" : percent(done) + left}. Keep this page open.
      </p>
      <button class="only" onClick={cancel}>
        Cancel
      </button>
    </>
  );
}

function Saved({ name, bytes, address }: SaveState & { step: "saved" }): JSX.Element {
  return (
    <>
      {/\.(mp4|webm)$/.test(name) && <video class="result" src={address} autoPlay loop muted playsInline />}
      {name.endsWith(".png") && <img class="result" src={address} alt="" />}
      <p class="hint">
        “{name}” is in your downloads ({Math.max(0.1, bytes / 1e6).toFixed(1)} MB).
      </p>
      <div class="row">
        <a class="button" href={address} download={name}>
          Download again
        </a>
        <button class="primary" onClick={close}>
          Done
        </button>
      </div>
    </>
  );
}

export function SaveDialog({ state }: { state: SaveState }): JSX.Element {
  useEffect(() => {
    isHeld.value = true;
    return () => (isHeld.value = false);
  }, []);
  return (
    <Dialog
      title={{ choosing: "Save", working: "Saving", saved: "Saved" }[state.step]}
      onClose={state.step === "working" ? state.cancel : close}
    >
      {state.step === "choosing" && <Options failure={state.failure} />}
      {state.step === "working" && <Working {...state} />}
      {state.step === "saved" && <Saved {...state} />}
    </Dialog>
  );
}
