import { Crosshair } from "lucide-preact";
import type { JSX } from "preact";

import { aspectOf, frameFor, type Motion, motions, type Shot } from "../project.ts";
import { adjustShot, assets, editProject, editShot, project } from "../state/document.ts";
import { stillOf, stripOf } from "../state/thumbnails.ts";
import { Choices, More, optionsOf, percent, Slider, Switch } from "./controls.tsx";

function PresetPicture({ shot, motion }: { shot: Shot; motion: Motion }): JSX.Element {
  const strip = stripOf(shot, motion);
  return (
    <span class="picture">
      <img src={strip ?? stillOf(shot.input)} class={strip ? "film" : ""} alt="" />
    </span>
  );
}

function Shapes(): JSX.Element {
  const { size, shot: shots } = project.value!;
  const usual = Object.entries({ "16:9": 16 / 9, "9:16": 9 / 16, "1:1": 1, "4:5": 4 / 5 });
  const own = aspectOf(assets.photos[shots[0]!.input]!);
  const shapes = usual.some(([, aspect]) => frameFor(aspect) === frameFor(own))
    ? usual
    : [["Photo", own] as const, ...usual];
  const options = shapes.map(([label, aspect]) => ({
    label,
    value: frameFor(aspect),
    picture: <span class="shape" style={{ "--aspect": aspect }} />,
  }));
  return <Choices label="Shape" options={options} value={size} onChange={(next) => editProject({ size: next })} />;
}

export function MovePanel({ shot }: { shot: Shot }): JSX.Element {
  const { intensity = 1, duration, defocus = 0 } = shot;
  const presets = optionsOf(motions).map((option) => ({
    ...option,
    picture: <PresetPicture shot={shot} motion={option.value} />,
  }));
  return (
    <>
      <Choices
        label="Camera"
        look="cards"
        options={presets}
        value={shot.motion}
        onChange={(motion) => editShot({ motion })}
      />
      <Shapes />
      <Slider
        label="Strength"
        value={intensity}
        range={[0, 3, 0.05]}
        text={percent(intensity)}
        onInput={(value) => adjustShot({ intensity: value })}
      />
      <Slider
        label="Length"
        value={duration}
        range={[1, 20, 0.5]}
        text={`${duration} s`}
        onInput={(value) => adjustShot({ duration: value })}
      />
      <Slider
        label="Depth of field"
        value={defocus}
        range={[0, 2, 0.05]}
        text={defocus ? percent(defocus / 2) : "Off"}
        onInput={(value) => adjustShot({ defocus: value })}
      />
      <p class="hint">
        <Crosshair size={16} />
        <span>
          <span class="with-mouse">Click</span>
          <span class="with-touch">Tap</span> the picture where it should stay still and sharp.
        </span>
      </p>
      <More label="More">
        <Switch
          label="Run the move backwards"
          isOn={shot.reverse ?? false}
          onChange={(isOn) => editShot({ reverse: isOn || undefined })}
        />
        <Switch
          label="Show the whole photo"
          isOn={shot.fit === "contain"}
          onChange={(isOn) => editShot({ fit: isOn ? "contain" : "cover" })}
        />
      </More>
    </>
  );
}
