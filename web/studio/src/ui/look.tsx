import type { JSX } from "preact";

import { type Look, plainLook, type Shot } from "../project.ts";
import { adjustShot, editProject, editShot, project } from "../state/document.ts";
import { stillOf } from "../state/thumbnails.ts";
import { Choices, More, Slider } from "./controls.tsx";

const looks: Record<string, Partial<Look>> = {
  Natural: {},
  Vivid: { contrast: 1.12, saturation: 1.3 },
  Golden: { warmth: 0.45, saturation: 1.1, vignette: 0.25 },
  Cool: { warmth: -0.35, saturation: 0.9, contrast: 1.05 },
  Misty: { fog: 0.5, saturation: 0.85 },
  Faded: { contrast: 0.82, saturation: 0.7, warmth: 0.15, exposure: 0.15 },
  Drama: { contrast: 1.3, saturation: 0.85, vignette: 0.55, exposure: -0.15 },
  Mono: { saturation: 0, contrast: 1.2, vignette: 0.3 },
};

const sliders: Record<keyof Look, [label: string, least: number, most: number]> = {
  exposure: ["Exposure", -2, 2],
  contrast: ["Contrast", 0.5, 1.5],
  saturation: ["Saturation", 0, 2],
  warmth: ["Warmth", -1, 1],
  fog: ["Fog", 0, 1],
  vignette: ["Vignette", 0, 1],
};
const names = Object.keys(sliders) as (keyof Look)[];

/** With every name, so that it replaces another whole. */
const wholeLook = (look: Partial<Look>): Partial<Look> => Object.fromEntries(names.map((name) => [name, look[name]]));

/** Near enough for a swatch. */
function Swatch({ input, look }: { input: string; look: Partial<Look> }): JSX.Element {
  const { exposure, contrast, saturation, warmth, fog, vignette } = { ...plainLook, ...look };
  const tint = warmth > 0 ? `rgb(255 150 30 / ${0.4 * warmth})` : `rgb(40 120 255 / ${-0.4 * warmth})`;
  const layers = `radial-gradient(transparent 40%, rgb(0 0 0 / ${vignette})), linear-gradient(rgb(200 208 216 / ${fog}), transparent), ${tint}`;
  return (
    <span class="picture">
      <img
        src={stillOf(input)}
        alt=""
        style={{ filter: `brightness(${2 ** (exposure / 2)}) contrast(${contrast}) saturate(${saturation})` }}
      />
      <span class="layer" style={{ background: layers }} />
    </span>
  );
}

export function LookPanel({ shot }: { shot: Shot }): JSX.Element {
  const valueIn = (look: Partial<Look>, name: keyof Look): number => look[name] ?? plainLook[name];
  const chosen = Object.values(looks).find((look) =>
    names.every((name) => valueIn(look, name) === valueIn(shot, name)),
  );
  const options = Object.entries(looks).map(([label, look]) => ({
    label,
    value: look,
    picture: <Swatch input={shot.input} look={look} />,
  }));
  const shots = project.value!.shot;
  return (
    <>
      <Choices
        label="Look"
        look="cards"
        options={options}
        value={chosen}
        onChange={(look) => editShot(wholeLook(look))}
      />
      {shots.length > 1 && (
        <button onClick={() => editProject({ shot: shots.map((each) => ({ ...each, ...wholeLook(shot) })) })}>
          Use it for every photo
        </button>
      )}
      <More label="Fine-tune">
        {names.map((name) => {
          const [label, least, most] = sliders[name];
          const change = Math.round(100 * (valueIn(shot, name) - plainLook[name]));
          const text = change > 0 ? `+${change}` : `${change}`.replace("-", "−");
          return (
            <Slider
              key={name}
              {...{ label, text }}
              value={valueIn(shot, name)}
              range={[least, most, 0.01]}
              onInput={(value) => adjustShot({ [name]: value })}
            />
          );
        })}
      </More>
    </>
  );
}
