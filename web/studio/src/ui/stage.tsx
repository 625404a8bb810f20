// The picture, and whatever the tool in hand lays over it.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { aspectOf, type Point, sizeOf } from "../project.ts";
import { assets, editShot, project, selectShot, shot } from "../state/document.ts";
import { play, shotAt, timeS } from "../state/player.ts";
import { isSettled, shown } from "../state/preview.ts";
import { report } from "../state/status.ts";
import { stillOf } from "../state/thumbnails.ts";
import { tool } from "../state/tools.ts";
import { DepthCanvas } from "./brush.tsx";
import { clamped, nudged, placed, pointOf } from "./pointing.ts";
import { TitleHandle } from "./title.tsx";

async function focusOn(point: Point): Promise<void> {
  const [now, atS] = [shown.value!, timeS.value];
  const index = shotAt(atS);
  const inPhoto = await now.worker.run((jobs) => jobs.pointUnder(index, atS, point));
  if (project.value?.shot[index]?.input !== now.project.shot[index]?.input) return;
  selectShot(index);
  editShot({ focus_at: clamped(inPhoto) }, index);
}

function FocusPicker(): JSX.Element {
  const point = useSignal<Point>([0.5, 0.5]);
  const picks = useSignal(0);
  const pick = (at: Point): void => {
    point.value = at;
    picks.value++;
    focusOn(at).catch(report);
  };
  return (
    <div
      class="layer focusing"
      role="application"
      aria-label="Focus point. The arrow keys move it, and Enter sets it."
      tabIndex={0}
      onClick={(event) => pick(pointOf(event, event.currentTarget))}
      onKeyDown={(event) =>
        event.key === "Enter" ? pick(point.value) : (point.value = nudged(point.value, event) ?? point.value)
      }
    >
      <div key={picks.value} class={`reticle ${picks.value > 0 ? "picked" : ""}`} style={placed(point.value)} />
    </div>
  );
}

export function Stage({ children }: { children: ComponentChildren }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => void play(canvas.current!), []);
  const now = shown.value;
  const paints = tool.value === "depth" && shot.value;
  const aspect = paints ? aspectOf(assets.photos[paints.input]!) : now ? aspectOf(sizeOf(now.project)) : 16 / 9;
  return (
    <div class="stage" aria-busy={!now || !isSettled.value} style={{ "--aspect": aspect }}>
      <div class={`frame ${now ? "" : "empty"}`} hidden={Boolean(paints)}>
        {!now && shot.value && <img class="layer" src={stillOf(shot.value.input)} alt="" />}
        <canvas ref={canvas} class="layer" role="img" aria-label="Preview" />
        {now && (tool.value === "title" ? <TitleHandle /> : <FocusPicker />)}
      </div>
      {paints && <DepthCanvas key={paints.input} shot={paints} />}
      {project.value && !isSettled.value && (
        <p class="refining">{now?.project === project.value ? "Sharpening" : "Updating"}</p>
      )}
      {children}
    </div>
  );
}
