// A shot's title: its panel, and the box that drags it.

import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";

import type { PlacedTitle, SceneInfo } from "../engine/module.ts";
import { fonts, heightInFontSizes, missingFrom, usualFont } from "../media/lettering.ts";
import { type Point, rounded, type Shot, type Title, titlesOf } from "../project.ts";
import { adjustShot, editShot, shot as currentShot, shotIndex } from "../state/document.ts";
import { isPlaying } from "../state/player.ts";
import { shown } from "../state/preview.ts";
import { Choices, percent, Slider } from "./controls.tsx";
import { clamped, nudged, placed, pointOf } from "./pointing.ts";

const colours = {
  Automatic: undefined,
  White: "ffffff",
  Black: "18181c",
  Amber: "ffc828",
  Coral: "ff6f5e",
  Sky: "8fd0ff",
};
const mostLetters = 200;
/** The slider runs a little past the nearest thing, so that a title can stand before all of it. */
const beyondNearest = 1.1;

interface Placement extends PlacedTitle {
  scene: SceneInfo;
  fontSize: number;
}

/** Where the engine has put the title, which settles whatever the title leaves open. */
function placementOf(): Placement | undefined {
  const now = shown.value;
  const [scene, shot] = [now?.timeline.shots[shotIndex.value]?.scene, now?.project.shot[shotIndex.value]];
  const [title] = shot && shot.input === currentShot.value?.input ? titlesOf(shot) : [];
  const [where] = scene?.titles ?? [];
  if (!scene || !title || !where) return undefined;
  return {
    ...where,
    scene,
    fontSize: title.size ?? rounded(where.size[1] / heightInFontSizes(title.text, title.font ?? usualFont)),
  };
}

function editTitle(change: Partial<Title>): void {
  adjustShot({ overlay: [{ text: "", ...currentShot.value!.overlay?.[0], ...change }] });
}

/** Once any of its place is chosen, the rest must stop choosing itself. */
function placeTitle({ at, fontSize, inverseDistance, scene }: Placement, change: Partial<Title>): void {
  const title = currentShot.value!.overlay![0]!;
  const side = title.stand ?? (inverseDistance < scene.focus ? "behind-subject" : "in-front");
  const stand = (change.distance ?? title.distance) ? undefined : side;
  editTitle({ stand, at: title.at ?? clamped(at), size: title.size ?? fontSize, ...change });
}

const spanOf = ({ nearest, farthest }: SceneInfo): number =>
  beyondNearest * Math.max(nearest - farthest, 0.01 * nearest);

/** From 0 at the farthest thing to 1. */
function nearnessOf({ scene, inverseDistance }: Placement, title: Title): number {
  return ((title.distance ? 1 / title.distance : inverseDistance) - scene.farthest) / spanOf(scene);
}

function setNearness(placement: Placement, nearness: number): void {
  const { scene } = placement;
  placeTitle(placement, {
    distance: rounded(1 / (scene.farthest + Math.max(0.01, Math.min(1, nearness)) * spanOf(scene))),
  });
}

export function TitleHandle(): JSX.Element | null {
  const grip = useRef<Point | undefined>(undefined);
  const placement = placementOf();
  const [title] = currentShot.value ? titlesOf(currentShot.value) : [];
  if (!placement || !title || isPlaying.value) return null;
  const at = title.at ?? placement.at;
  const [width, height] = placement.scene.picture;
  const inDepth = (event: Event, step: number): void => {
    event.preventDefault();
    setNearness(placement, nearnessOf(placement, title) + step);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const moved = nudged(at, event);
    if (moved) placeTitle(placement, { at: moved });
    else if (event.key === "PageUp" || event.key === "PageDown") inDepth(event, event.key === "PageUp" ? -0.05 : 0.05);
  };
  const offsetOf = (event: PointerEvent, [x, y]: Point): Point => {
    const pointer = pointOf(event, (event.currentTarget as Element).parentElement!);
    return [pointer[0] - x, pointer[1] - y];
  };
  return (
    <div class="title-area" style={{ width: `${100 * width}%`, height: `${100 * height}%` }}>
      <div
        class="title-box"
        role="application"
        aria-label="Title. The arrow keys move it, and Page Up and Page Down change its depth."
        tabIndex={0}
        style={{ ...placed(at), width: `${100 * placement.size[0]}%`, height: `${100 * placement.size[1]}%` }}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          grip.current = offsetOf(event, at);
        }}
        onPointerMove={(event) => grip.current && placeTitle(placement, { at: clamped(offsetOf(event, grip.current)) })}
        onLostPointerCapture={() => (grip.current = undefined)}
        onWheel={(event) => inDepth(event, 0.02 * Math.sign(event.deltaY))}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}

export function TitlePanel({ shot }: { shot: Shot }): JSX.Element {
  const title = shot.overlay?.[0] ?? { text: "" };
  const placement = titlesOf(shot).length > 0 ? placementOf() : undefined;
  const fontOptions = Object.entries(fonts).map(([value, { label }]) => ({ value, label }));
  const colourOptions = Object.entries(colours).map(([label, value]) => ({
    label,
    value,
    picture: <span class="swatch" style={value && { background: `#${value}` }} />,
  }));
  const text = (
    <label class="field">
      Text
      <textarea
        rows={2}
        maxLength={mostLetters}
        placeholder="Type a title"
        value={title.text}
        onInput={(event) => editTitle({ text: event.currentTarget.value.toWellFormed().replace(/[^\P{Cc}\n]/gu, " ") })}
      />
    </label>
  );
  const missing = useMemo(() => missingFrom(title.text, title.font ?? usualFont), [title.text, title.font]);
  const size = title.size ?? placement?.fontSize ?? 0;
  const nearness = placement ? nearnessOf(placement, title) : 0;
  return (
    <>
      {text}
      {missing.length > 0 && (
        <p class="failure" role="alert">
          This device has no font for {missing.join(" ")}, so the clip would show a box there. Take it out, or install a
          font.
        </p>
      )}
      <p class="hint">
        {placement
          ? "Drag it in the picture. Whatever is nearer passes in front of it."
          : "A title stands inside the scene, behind your subject."}
      </p>
      {placement && (
        <>
          <Slider
            label="Nearness"
            value={nearness}
            range={[0, 1, 0.01]}
            text={title.distance ? percent(nearness) : "Automatic"}
            onInput={(value) => setNearness(placement, value)}
          />
          <Slider
            label="Size"
            value={size}
            range={[0.03, 0.5, 0.005]}
            text={percent(size)}
            onInput={(value) => placeTitle(placement, { size: value })}
          />
          <Choices
            label="Font"
            options={fontOptions}
            value={title.font ?? usualFont}
            onChange={(font) => editTitle({ font })}
          />
          <Choices
            label="Colour"
            look="swatches"
            options={colourOptions}
            value={title.colour}
            onChange={(colour) => editTitle({ colour })}
          />
          <div class="row">
            <button
              disabled={!title.at}
              onClick={() =>
                editShot({
                  overlay: [{ ...title, at: undefined, size: undefined, stand: undefined, distance: undefined }],
                })
              }
            >
              Place it for me
            </button>
            <button onClick={() => editShot({ overlay: undefined })}>Remove</button>
          </div>
        </>
      )}
    </>
  );
}
