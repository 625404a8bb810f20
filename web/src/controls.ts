// Mouse, touch, keys, scrolling and drift. They lean the view, and turn a panorama.

import { Vector2 } from "three";

import { clamp, degrees } from "./maths.ts";

const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** The view drifts once it has been left alone, and later rests, which spares the battery. */
const driftAfterS = 3;
const driftForS = 30;

export interface ControlHost {
  element: HTMLElement;
  /** Whether a way of steering is switched on. */
  uses(name: string): boolean;
  /** The horizontal angle of a panorama's view, or null for anything else. */
  turningFovDeg(): number | null;
  changed(): void;
}

export class Controls {
  /** Yaw and pitch in degrees. */
  readonly turned = new Vector2();
  private readonly pointer = new Vector2();
  private readonly keys = new Vector2();
  private readonly host: ControlHost;
  private dragged: Vector2 | null = null;
  private driftStartS: number | null = null;
  private driftTimer = 0;

  constructor(host: ControlHost, signal: AbortSignal) {
    this.host = host;
    const on = <Name extends keyof HTMLElementEventMap>(name: Name, act: (event: HTMLElementEventMap[Name]) => void) => {
      const listener = (event: HTMLElementEventMap[Name]) => {
        act(event);
        this.postponeDrift();
        host.changed();
      };
      host.element.addEventListener(name, listener, { signal });
    };
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => this.move(event));
    on("pointerup", () => (this.dragged = null));
    on("pointercancel", () => (this.dragged = null));
    on("pointerleave", () => this.pointer.set(0, 0));
    on("keydown", (event) => this.key(event));
    const scrolled = () => {
      if (host.uses("scroll")) host.changed();
    };
    document.addEventListener("scroll", scrolled, { signal, capture: true, passive: true });
  }

  /** Right and up, from about -1 to 1. */
  lean(nowS: number): Vector2 {
    const lean = this.pointer.clone().add(this.keys);
    if (this.host.uses("scroll")) {
      // What is low on the page is seen from above.
      const { top, height } = this.host.element.getBoundingClientRect();
      lean.y += clamp((2 * top + height - innerHeight) / (innerHeight + height), -1, 1);
    }
    const ageS = this.driftAgeS(nowS);
    if (ageS === null) return lean;
    const amount = clamp(Math.min(ageS, driftForS - ageS) / 2, 0, 1);
    return lean.lerp(new Vector2(0.5 * Math.sin(ageS), 0.2 * Math.sin(0.6 * ageS)), amount);
  }

  /** Null unless the view is drifting. */
  driftAgeS(nowS: number): number | null {
    const ageS = nowS - (this.driftStartS ??= nowS);
    return this.host.uses("drift") && ageS >= 0 && ageS < driftForS ? ageS : null;
  }

  postponeDrift(): void {
    this.driftStartS = performance.now() / 1000 + driftAfterS;
    clearTimeout(this.driftTimer);
    if (this.host.uses("drift")) this.driftTimer = setTimeout(() => this.host.changed(), 1000 * driftAfterS + 20);
  }

  private press(event: PointerEvent): void {
    if (!this.host.uses("pointer") || event.composedPath()[0] instanceof HTMLButtonElement) return;
    if (this.host.turningFovDeg() !== null) {
      this.dragged = new Vector2(event.clientX, event.clientY);
      this.host.element.setPointerCapture(event.pointerId);
    }
    this.move(event);
  }

  private move(event: PointerEvent): void {
    if (!this.host.uses("pointer") || !event.isPrimary) return;
    const box = this.host.element.getBoundingClientRect();
    const fovDeg = this.host.turningFovDeg();
    if (this.dragged && fovDeg !== null) {
      const perPx = (2 * Math.tan(fovDeg / degrees / 2) * degrees) / box.width;
      this.turn((this.dragged.x - event.clientX) * perPx, (event.clientY - this.dragged.y) * perPx);
      this.dragged.set(event.clientX, event.clientY);
    }
    // A finger that drags a panorama would jerk the view as it lands and lifts.
    if (fovDeg !== null && event.pointerType === "touch") return;
    this.pointer.set((2 * (event.clientX - box.left)) / box.width - 1, 1 - (2 * (event.clientY - box.top)) / box.height);
    this.pointer.clampScalar(-1, 1);
  }

  private key(event: KeyboardEvent): void {
    const arrow = arrows[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || (!arrow && event.key !== "Home")) return;
    event.preventDefault();
    if (!arrow) {
      this.keys.set(0, 0);
      this.turned.set(0, 0);
    } else if (this.host.turningFovDeg() !== null && !event.shiftKey) {
      this.turn(10 * arrow[0], 10 * arrow[1]);
    } else {
      this.keys.addScaledVector(new Vector2(...arrow), 0.25).clampScalar(-1, 1);
    }
  }

  private turn(yawDeg: number, pitchDeg: number): void {
    this.turned.add({ x: yawDeg, y: pitchDeg });
  }
}
