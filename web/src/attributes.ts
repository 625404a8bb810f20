// The element's attributes, and the properties that reflect them. A value that makes no sense counts as absent.

import type { OrielViewProperties as Properties } from "./api.d.ts";
import { isHandheld, reducedMotion } from "./device.ts";
import type { Pair, Triple } from "./format.ts";

export type { Properties };

const ways = ["pointer", "tilt", "scroll", "drift", "none"] as const;

function flag(text: string | null): boolean {
  return text !== null;
}

function address(text: string | null): string {
  try {
    return text?.trim() ? new URL(text, document.baseURI).href : "";
  } catch {
    return text ?? ""; // Fetching it will say what is wrong.
  }
}

function numbers(text: string | null, count: number, least = -Infinity, most = Infinity): number[] | null {
  const list = text?.trim().split(/\s*,\s*|\s+/).map(Number.parseFloat);
  return list?.length === count && list.every((value) => Number.isFinite(value) && value >= least && value <= most) ? list : null;
}

function within(text: string | null, least: number, most: number): number | null {
  return numbers(text, 1, least, most)?.[0] ?? null;
}

function words<Word extends string>(text: string | null, known: readonly Word[]): Word[] {
  const given = text?.toLowerCase().replace("center", "centre").split(/[\s,]+/);
  return known.filter((word) => given?.includes(word));
}

const readers: { [Name in keyof Properties]: (text: string | null) => Properties[Name] } = {
  src: address,
  poster: address,
  alt: (text) => text ?? "",
  fit: (text) => words(text, ["contain"])[0] ?? "cover",
  subject: (text) => numbers(text, 2, 0, 1) as Pair | null,
  viewpoint: (text) => words(text, ways).join(" ") || "pointer tilt",
  tracker: address,
  viewerEye: (text) => words(text, ["left", "centre"])[0] ?? "right",
  ipd: (text) => within(text, 20, 150) ?? 64,
  cameraFov: (text) => within(text, 10, 150) ?? (isHandheld() ? 70 : 60),
  screenDiagonal: (text) => within(text, 2, 500),
  viewingDistance: (text) => within(text, 0.1, 20) ?? (isHandheld() ? 0.35 : 0.55),
  anaglyph: flag,
  anchored: flag,
  seeThrough: flag,
  look: (text) => numbers(text, 2) as Pair | null,
  viewFov: (text) => within(text, 1, 170),
  eye: (text) => numbers(text, 3) as Triple | null,
};

function attributeOf(property: string): string {
  return property.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** A server has no HTMLElement, and may still import the package. */
const Base = globalThis.HTMLElement ?? class {};

/** An element that has all of the properties. */
export class ReflectingElement extends (Base as new () => HTMLElement & Properties) {
  static observedAttributes = Object.keys(readers).map(attributeOf);

  /** What a script set before the element was defined would otherwise hide the property for good. */
  connectedCallback(): void {
    for (const [name, value] of Object.entries(this))
      if (name in readers && Reflect.deleteProperty(this, name)) Reflect.set(this, name, value);
  }
}

for (const [name, read] of Object.entries(readers)) {
  const attribute = attributeOf(name);
  Object.defineProperty(ReflectingElement.prototype, name, {
    enumerable: true,
    configurable: true,
    get(this: HTMLElement) {
      return read(this.getAttribute(attribute));
    },
    set(this: HTMLElement, value: Properties[keyof Properties] | undefined) {
      if (read === flag) this.toggleAttribute(attribute, Boolean(value));
      else if (value === null || value === undefined) this.removeAttribute(attribute);
      else this.setAttribute(attribute, String(value));
    },
  });
}

/** Whether a way of steering is on. With reduced motion, the view moves only when it is moved by hand. */
export function uses({ viewpoint }: Properties, way: (typeof ways)[number]): boolean {
  return viewpoint.includes(way) && (way === "pointer" || !reducedMotion().matches);
}
