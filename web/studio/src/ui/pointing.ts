// Places on the picture, in shares from its top left corner, by pointer or by keys.

import { type Point, rounded } from "../project.ts";

export const clamped = ([x, y]: Point): Point => [
  rounded(Math.max(0, Math.min(1, x))),
  rounded(Math.max(0, Math.min(1, y))),
];

export function pointOf(event: MouseEvent, within: Element): Point {
  const { left, top, width, height } = within.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

/** Where an arrow key takes a point. Shift goes farther. */
export function nudged([x, y]: Point, event: KeyboardEvent): Point | undefined {
  const direction = (
    { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as Record<string, Point>
  )[event.key];
  if (!direction) return undefined;
  event.preventDefault();
  const step = event.shiftKey ? 0.1 : 0.02;
  return clamped([x + step * direction[0], y + step * direction[1]]);
}

export const placed = ([x, y]: Point): { left: string; top: string } => ({ left: `${100 * x}%`, top: `${100 * y}%` });
