// The depth over the whole photo, where each stroke becomes a repair.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { aspectOf, mostRepairs, type Point, type Shot } from "../project.ts";
import { assets, editShot, project, shotIndex } from "../state/document.ts";
import { type Prepared, shown } from "../state/preview.ts";
import { report } from "../state/status.ts";
import { brush } from "../state/tools.ts";
import { clamped, nudged, pointOf } from "./pointing.ts";

const mostPoints = 2000;

function paint(canvas: HTMLCanvasElement | null, picture: ImageBitmap | ImageData): void {
  if (!canvas) return;
  [canvas.width, canvas.height] = [picture.width, picture.height];
  const context = canvas.getContext("2d")!;
  if (picture instanceof ImageData) return context.putImageData(picture, 0, 0);
  context.drawImage(picture, 0, 0);
  picture.close();
}

function addRepair(shot: Shot, stroke: Point[]): void {
  const { make, radius } = brush.value;
  const repair = [...(shot.repair ?? []), { make, stroke, radius, point: make === "level" ? stroke[0] : undefined }];
  if (repair.length <= mostRepairs) editShot({ repair });
  else report(new Error(`A photo takes up to ${mostRepairs} strokes. Undo some, or clear them.`));
}

export function DepthCanvas({ shot }: { shot: Shot }): JSX.Element {
  const [photoCanvas, depthCanvas] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const photo = assets.photos[shot.input]!;
  const cursor = useSignal<Point>([0.5, 0.5]);
  const stroke = useSignal<Point[] | undefined>(undefined);
  const painted = useSignal<Prepared | undefined>(undefined);

  useEffect(() => {
    const { data, width, height } = photo.reduced;
    data
      .arrayBuffer()
      .then((bytes) => paint(photoCanvas.current, new ImageData(new Uint8ClampedArray(bytes), width, height)), report);
  }, []);
  useSignalEffect(() => {
    const now = shown.value;
    if (!now || now.project !== project.value) return;
    const show = (colours: ImageBitmap): void => {
      if (shown.peek() !== now) return colours.close();
      paint(depthCanvas.current, colours);
      painted.value = now;
    };
    const index = shotIndex.value;
    now.worker.run((jobs) => jobs.depthColours(index)).then(show, report);
  });

  const { radius, opacity } = brush.value;
  const aspect = aspectOf(photo);
  // The drawing's units are shares of the long side, as the radius is.
  const [width, height] = aspect > 1 ? [1, 1 / aspect] : [aspect, 1];
  const moveTo = (point: Point): void => {
    cursor.value = point;
    const [x, y] = stroke.value?.at(-1) ?? point;
    const isFar = Math.hypot(width * (point[0] - x), height * (point[1] - y)) > radius / 4;
    if (stroke.value && isFar && stroke.value.length < mostPoints) stroke.value = [...stroke.value, point];
  };
  const lift = (): void => {
    if (stroke.value) addRepair(shot, stroke.value);
    stroke.value = undefined;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") stroke.value = undefined;
    else if (event.key !== "Enter") moveTo(nudged(cursor.value, event) ?? cursor.value);
    else if (stroke.value) lift();
    else stroke.value = [cursor.value];
  };
  // A stroke stays in view until the depth shows what it did.
  const earlier = painted.value?.project.shot[shotIndex.value]?.repair;
  const pending = painted.value ? (shot.repair ?? []).slice(earlier?.length) : [];
  const path = (points: Point[]): string =>
    `M${[points[0]!, ...points].map(([x, y]) => `${x * width} ${y * height}`).join("L")}`;

  return (
    <div class="frame" aria-busy={painted.value !== shown.value}>
      <canvas ref={photoCanvas} class="layer" />
      <canvas ref={depthCanvas} class="layer" role="img" aria-label="Depth" style={{ opacity }} />
      <div
        class="layer brushing"
        role="application"
        aria-label="Brush. The arrow keys move it, and Enter starts and ends a stroke."
        tabIndex={0}
        onPointerDown={(event) => {
          if (event.button !== 0 || !event.isPrimary) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          stroke.value = [(cursor.value = clamped(pointOf(event, event.currentTarget)))];
        }}
        onPointerMove={(event) => event.isPrimary && moveTo(clamped(pointOf(event, event.currentTarget)))}
        onPointerUp={(event) => event.isPrimary && lift()}
        onPointerCancel={() => (stroke.value = undefined)}
        onKeyDown={onKeyDown}
      >
        <svg viewBox={`0 0 ${width} ${height}`} aria-hidden>
          {[...pending, ...(stroke.value ? [{ stroke: stroke.value, radius }] : [])].map((each, index) => (
            <path key={index} d={path(each.stroke)} stroke-width={2 * each.radius} />
          ))}
          <circle cx={cursor.value[0] * width} cy={cursor.value[1] * height} r={radius} />
        </svg>
      </div>
    </div>
  );
}
