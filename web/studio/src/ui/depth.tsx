// The brush's panel, and the question of where a photo's depth should come from.

import { ArrowDownToLine, ArrowUpToLine, Cloud, Equal, type LucideIcon, Ruler, Waves } from "lucide-preact";
import type { JSX } from "preact";

import type { Repair, Shot } from "../project.ts";
import { editShot } from "../state/document.ts";
import { type DepthQuestion, modelSource } from "../state/model.ts";
import { openDepth } from "../state/opening.ts";
import { brush } from "../state/tools.ts";
import { accepted, Choices, Dialog, Failure, FileButton, More, percent, Slider, Switch } from "./controls.tsx";

const brushes: Record<Repair["make"], [label: string, icon: LucideIcon, hint: string]> = {
  nearer: ["Nearer", ArrowDownToLine, "Paint over something to bring it forward."],
  farther: ["Farther", ArrowUpToLine, "Paint over something to push it back."],
  level: ["Match", Equal, "Start on the right depth, and paint over what should share it."],
  rigid: ["Straighten", Ruler, "Paint over a pole or a wall that bends as it moves."],
  smooth: ["Smooth", Waves, "Paint over a surface that ripples or tears."],
  sky: ["Sky", Cloud, "Paint over what belongs in the far distance."],
};

export function DepthPanel({ shot }: { shot: Shot }): JSX.Element {
  const { make, radius, opacity } = brush.value;
  const change = (settings: Partial<typeof brush.value>): void => void (brush.value = { ...brush.value, ...settings });
  const options = Object.entries(brushes).map(([value, [label, Icon]]) => ({
    value: value as Repair["make"],
    label,
    picture: <Icon size={18} />,
  }));
  const strokes = shot.repair?.length ?? 0;
  return (
    <>
      <Choices label="Brush" look="tiles" options={options} value={make} onChange={(next) => change({ make: next })} />
      <p class="hint">{brushes[make][2]} Strokes snap to the photo’s edges.</p>
      <Slider
        label="Brush size"
        value={radius}
        range={[0.005, 0.12, 0.005]}
        text={percent(2 * radius)}
        onInput={(value) => change({ radius: value })}
      />
      <Slider
        label="Depth overlay"
        value={opacity}
        range={[0, 1, 0.05]}
        text={percent(opacity)}
        onInput={(value) => change({ opacity: value })}
      />
      <p class="legend">
        Far <span /> Near
      </p>
      {strokes > 0 && (
        <button onClick={() => editShot({ repair: undefined })}>
          {strokes > 1 ? `Clear ${strokes} strokes` : "Clear the stroke"}
        </button>
      )}
      <More label="Another depth">
        <Switch
          label="Swap near and far"
          isOn={shot.invert_depth ?? false}
          onChange={(isOn) => editShot({ invert_depth: isOn || undefined })}
        />
        <FileButton accept={accepted.map} onFiles={([file]) => openDepth(file!)}>
          Use a depth map
        </FileButton>
        <FileButton accept={accepted.model} onFiles={([file]) => openDepth(file!)}>
          Use an ONNX model
        </FileButton>
      </More>
    </>
  );
}

export function DepthDialog({ question }: { question: DepthQuestion }): JSX.Element {
  const { name, picture, failure, answer, cancel } = question;
  const { megabytes, isHeld } = modelSource.value;
  const size = megabytes > 0 ? ` (${megabytes} MB)` : "";
  return (
    <Dialog title="This photo needs its depth" onClose={cancel}>
      <div class="subject">
        <img src={picture} alt="" />
        <p>
          <strong>{name}</strong>A depth model can work it out on this device. It is downloaded once from Hugging Face,
          and kept. Your photo is not uploaded.
        </p>
      </div>
      <Failure>{failure}</Failure>
      <button class="primary" onClick={() => answer({ kind: "download" })}>
        {isHeld ? "Try the model again" : `Download the model${size}`}
      </button>
      <div class="row">
        <FileButton accept={accepted.map} onFiles={([file]) => answer({ kind: "map", file: file! })}>
          Use a depth map
        </FileButton>
        <FileButton accept={accepted.model} onFiles={([file]) => answer({ kind: "model", file: file! })}>
          Use an ONNX file
        </FileButton>
      </div>
      <button class="quiet" onClick={cancel}>
        Cancel
      </button>
    </Dialog>
  );
}
