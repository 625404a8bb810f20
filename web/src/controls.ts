// Mouse, touch, keys, scrolling and drift. They lean the view, and turn and zoom a panorama.

import { Vector2 } from "three";

import { type Properties, uses } from "./attributes.ts";
import { ancestorsOf, scrolls } from "./dom.ts";
import { clamp } from "./maths.ts";

const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const zoomKeys: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };

/** The view drifts once it has been left alone, and later rests, which spares the battery. */
const driftAfterS = 3;
const driftForS = 30;

/** The turn of a wheel that doubles the zoom, in pixels. A trackpad's pinch comes as a wheel with Ctrl, in smaller steps. */
const doublingPx = { wheel: 500, pinch: 70 };

export interface ControlHost {
  element: HTMLElement & Properties;
  /** What takes the focus, and is dragged. */
  picture: HTMLElement;
  /** Where the picture is in the window, without any bars beside it. */
  box(): DOMRect;
  /** Whether the scene is a panorama. */
  turns(): boolean;
  changed(): void;
}

export class Controls {
  /** A panorama's yaw and pitch in degrees, and its magnification, counted from the first view. */
  readonly turned = new Vector2();
  zoom = 1;
  /** How far a panorama turns when it is dragged by the picture's width. */
  degreesPerWidth = 90;
  /** Right and up, with the picture's edges at -1 and 1. Null while there is none over the element. */
  pointer: Vector2 | null = null;

  readonly #host: ControlHost;
  readonly #keys = new Vector2();
  /** The pointers that drag a panorama, and where each was last. */
  readonly #grips = new Map<number, Vector2>();
  #driftStartS: number | null = null;
  #driftTimer = 0;

  constructor(host: ControlHost) {
    this.#host = host;
    const on = <Name extends keyof HTMLElementEventMap>(name: Name, act: (event: HTMLElementEventMap[Name]) => void) => {
      const listener = (event: HTMLElementEventMap[Name]) => {
        act(event);
        this.postponeDrift();
        host.changed();
      };
      host.element.addEventListener(name, listener, { passive: false });
    };
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#move(event));
    on("lostpointercapture", (event) => this.#lift(event));
    on("pointerleave", () => (this.pointer = null));
    on("wheel", (event) => this.#wheel(event));
    on("keydown", (event) => this.#key(event));
  }

  /** A scroll is heard only in the tree where it happens, and the element may be laid out in several. */
  watchScrolling(signal: AbortSignal): void {
    for (const ancestor of ancestorsOf(this.#host.element))
      ancestor.getRootNode().addEventListener("scroll", this.#scrolled, { signal, capture: true, passive: true });
  }

  reset(): void {
    this.#keys.set(0, 0);
    this.turned.set(0, 0);
    this.zoom = 1;
  }

  /** Right and up, from about -1 to 1. */
  lean(nowS: number): Vector2 {
    const { element } = this.#host;
    const lean = this.#keys.clone();
    if (this.pointer && uses(element, "pointer")) lean.add(this.pointer.clone().clampScalar(-1, 1));
    if (uses(element, "scroll")) {
      // What is low on the page is seen from above.
      const { top, height } = element.getBoundingClientRect();
      lean.y += clamp((2 * top + height - innerHeight) / (innerHeight + height), -1, 1);
    }
    const ageS = this.driftAgeS(nowS);
    if (ageS === null) return lean;
    const amount = clamp(Math.min(ageS, driftForS - ageS) / 2, 0, 1);
    return lean.lerp(new Vector2(0.5 * Math.sin(ageS), 0.2 * Math.sin(0.6 * ageS)), amount);
  }

  /** Null unless the view is drifting, which it never does while a pointer or the keys hold it. */
  driftAgeS(nowS: number): number | null {
    const { element } = this.#host;
    const held = (this.pointer && uses(element, "pointer")) || this.#grips.size > 0 || this.#keys.length() > 0;
    const ageS = nowS - (this.#driftStartS ??= nowS);
    return uses(element, "drift") && !held && ageS >= 0 && ageS < driftForS ? ageS : null;
  }

  postponeDrift(): void {
    this.#driftStartS = performance.now() / 1000 + driftAfterS;
    clearTimeout(this.#driftTimer);
    if (uses(this.#host.element, "drift")) this.#driftTimer = setTimeout(() => this.#host.changed(), 1000 * driftAfterS + 20);
  }

  readonly #scrolled = () => {
    if (uses(this.#host.element, "scroll")) this.#host.changed();
  };

  /** The buttons and the page's own children keep their presses and their wheel. */
  #steersPanorama(event: Event): boolean {
    const host = this.#host;
    return host.turns() && uses(host.element, "pointer") && event.composedPath().includes(host.picture);
  }

  #press(event: PointerEvent): void {
    if (event.button === 0 && this.#steersPanorama(event)) {
      this.#grips.set(event.pointerId, new Vector2(event.clientX, event.clientY));
      this.#host.picture.setPointerCapture(event.pointerId);
      this.#host.picture.classList.add("held");
    }
    this.#move(event);
  }

  #lift(event: PointerEvent): void {
    this.#grips.delete(event.pointerId);
    this.#host.picture.classList.toggle("held", this.#grips.size > 0);
  }

  #move(event: PointerEvent): void {
    const box = this.#host.box();
    const at = new Vector2(event.clientX, event.clientY);
    const grip = this.#grips.get(event.pointerId);
    if (grip) {
      // The picture follows the middle of the fingers, and grows with the gap between two.
      const turnDeg = this.degreesPerWidth / box.width / this.#grips.size;
      this.turned.add({ x: (grip.x - at.x) * turnDeg, y: (at.y - grip.y) * turnDeg });
      const other = [...this.#grips.values()].find((each) => each !== grip);
      if (other) this.zoom *= Math.max(at.distanceTo(other), 1) / Math.max(grip.distanceTo(other), 1);
      grip.copy(at);
    }
    // A finger that drags a panorama would jerk the view as it lands and lifts.
    if (!event.isPrimary || (this.#host.turns() && event.pointerType === "touch")) return;
    this.pointer = new Vector2((2 * (at.x - box.left)) / box.width - 1, 1 - (2 * (at.y - box.top)) / box.height);
  }

  #wheel(event: WheelEvent): void {
    if (!this.#steersPanorama(event)) return;
    // A visitor who is scrolling past must not be caught.
    const { picture, element } = this.#host;
    if (!event.ctrlKey && !picture.matches(":focus") && ancestorsOf(element).some(scrolls)) return;
    event.preventDefault();
    const px = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    this.zoom *= 2 ** clamp(-px / doublingPx[event.ctrlKey ? "pinch" : "wheel"], -0.5, 0.5);
  }

  #key(event: KeyboardEvent): void {
    if (event.target !== this.#host.element || event.altKey || event.ctrlKey || event.metaKey) return;
    const [arrow, zoom, turns] = [arrows[event.key], zoomKeys[event.key], this.#host.turns()];
    if (event.key === "Home") this.reset();
    else if (zoom && turns) this.zoom *= zoom;
    else if (arrow && turns && !event.shiftKey) this.turned.addScaledVector(new Vector2(...arrow), 10);
    else if (arrow) this.#keys.addScaledVector(new Vector2(...arrow), 0.25).clampScalar(-1, 1);
    else return;
    event.preventDefault();
  }
}
