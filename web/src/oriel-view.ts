// <oriel-view src="scene.glb">. docs/web.md lists its attributes and events.

import { Vector2 } from "three";

import { ReflectingElement, uses } from "./attributes.ts";
import { playCamera } from "./camera.ts";
import { reducedMotion } from "./device.ts";
import { watchSight } from "./dom.ts";
import { coverPosition } from "./framing.ts";
import { Loader } from "./loader.ts";
import { canPaint, paint, present } from "./painter.ts";
import { makeShadow } from "./shadow.ts";
import { Toggle } from "./toggle.ts";
import { type Sighting, watchFace } from "./tracker.ts";
import { Viewpoint } from "./viewpoint.ts";

/** A scene and its poster are loaded within this much of the window, and the scene is freed beyond it. */
const nearMargin = "50%";
/** Long enough to read a message twice. */
const messageMs = 8000;

export class OrielView extends ReflectingElement {
  readonly #host = {
    changed: () => this.#refresh(),
    loaded: () => this.#loaded(),
    fail: (message: string) => this.#fail(message),
  };
  readonly #loader = new Loader(this.#host);
  readonly #head = new Toggle("Follow my head", (signal, started) => this.#followHead(signal, started), this.#host);
  readonly #rear = new Toggle("See through", (signal, started) => this.#seeThrough(signal, started), this.#host);
  readonly #headset = new Toggle("Enter VR", (signal, started) => this.#enterHeadset(signal, started), this.#host);
  readonly #parts = makeShadow(this, [this.#head.button, this.#rear.button, this.#headset.button]);
  readonly #viewpoint = new Viewpoint({
    element: this,
    picture: this.#parts.picture,
    box: () => this.#contained(this.#parts.picture.getBoundingClientRect()),
    turns: () => this.#loader.show?.extras.kind === "panorama",
    changed: () => this.#redraw(),
  });

  #connection = new AbortController();
  #near = false;
  /** Lasts for as long as the element is on screen. */
  #sight: AbortController | null = null;
  #hasHeadset = false;
  #message: { text: string; timer: number } | null = null;
  #frame = 0;
  #lastMs: number | null = null;

  connectedCallback(): void {
    super.connectedCallback();
    const { signal } = (this.#connection = new AbortController());
    const { changed } = this.#host;
    reducedMotion().addEventListener("change", changed, { signal });
    window.addEventListener("resize", changed, { signal }); // A change of zoom or of monitor too.
    this.#parts.canvas.addEventListener("contextrestored", changed, { signal });
    const sizes = new ResizeObserver(changed);
    sizes.observe(this.#parts.picture);
    signal.addEventListener("abort", () => sizes.disconnect());
    watchSight(this, nearMargin, (near) => this.#setNear(near), signal);
    watchSight(this, "0px", (onScreen) => this.#setOnScreen(onScreen), signal);
  }

  disconnectedCallback(): void {
    this.#connection.abort();
    for (const toggle of [this.#head, this.#rear, this.#headset]) toggle.stop();
    this.#setOnScreen(false);
    this.#setNear(false);
  }

  attributeChangedCallback(name: string): void {
    if (name === "src" && this.#loader.setAddress(this.src)) {
      this.#viewpoint.controls.reset();
      this.#say("");
    }
    this.#refresh();
  }

  #setNear(near: boolean): void {
    this.#near = near;
    this.#refresh();
  }

  #setOnScreen(onScreen: boolean): void {
    this.#sight?.abort();
    this.#sight = onScreen ? new AbortController() : null;
    if (this.#sight) this.#viewpoint.watchTilt(this.#sight.signal);
    this.#redraw();
  }

  /** Makes all that is shown agree with the attributes and the states. */
  #refresh(): void {
    const { picture, canvas, rearCamera, status } = this.#parts;
    const loader = this.#loader;
    loader.setWanted(this.#near || this.#headset.state !== "off");
    const kind = loader.show?.extras.kind;
    // A camera that is on stays on from one scene to the next.
    const waits = (toggle: Toggle) => loader.state === "loading" && toggle.state !== "off";
    this.#head.offer(this.tracker !== "" && (kind !== undefined || waits(this.#head)));
    this.#rear.offer(this.seeThrough && (kind === "model" || waits(this.#rear)));
    this.#headset.offer(this.#hasHeadset && kind === "panorama");

    if (!kind || !canPaint()) Object.assign(canvas, { hidden: true, width: 0, height: 0 });
    rearCamera.hidden = this.#rear.state !== "on";
    picture.ariaLabel = this.getAttribute("alt");
    picture.classList.toggle("turns", kind === "panorama" && uses(this, "pointer"));
    const text = this.#head.state === "starting" ? "Loading the head tracker (10 MB)…" : (this.#message?.text ?? "");
    if (status.textContent !== text) status.textContent = text;
    this.#refreshPoster();
    this.#redraw();
  }

  #refreshPoster(): void {
    const { picture, posterSlot, poster, canvas } = this.#parts;
    const address = this.poster;
    if (!address) poster.removeAttribute("src");
    else if (this.#near && address !== poster.src) poster.src = address;
    poster.hidden = !poster.hasAttribute("src");
    posterSlot.hidden = !canvas.hidden;
    if (!this.#near) return;
    const { extras } = this.#loader;
    const { x, y } = coverPosition(extras?.kind === "photo" ? extras : {}, picture.clientWidth / picture.clientHeight, this.subject);
    posterSlot.style.setProperty("--poster-at", this.fit === "cover" ? `${100 * x}% ${100 * y}%` : "center");
  }

  #loaded(): void {
    if (this.#loader.extras?.kind === "panorama") {
      const offer = (supported: boolean) => {
        this.#hasHeadset = supported;
        this.#refresh();
      };
      navigator.xr?.isSessionSupported("immersive-vr").then(offer, () => offer(false));
    }
    this.dispatchEvent(new Event("load"));
  }

  #say(text: string): void {
    clearTimeout(this.#message?.timer);
    this.#message = text ? { text, timer: setTimeout(() => this.#say(""), messageMs) } : null;
    this.#refresh();
  }

  #fail(message: string): void {
    this.#say(message);
    this.dispatchEvent(new ErrorEvent("error", { message }));
  }

  /** The part of a box that the picture fills. */
  #contained(box: DOMRect): DOMRect {
    const { extras } = this.#loader;
    if (this.fit !== "contain" || extras?.kind !== "photo") return box;
    const scale = Math.min(box.width / extras.glass[0], box.height / extras.glass[1]);
    const [width, height] = [scale * extras.glass[0], scale * extras.glass[1]];
    return new DOMRect(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height);
  }

  #redraw(): void {
    if (this.#frame === 0 && this.#sight && this.#loader.show) this.#frame = requestAnimationFrame((nowMs) => this.#draw(nowMs));
  }

  #draw(nowMs: number): void {
    this.#frame = 0;
    const { show } = this.#loader;
    const { picture, canvas, posterSlot } = this.#parts;
    const { width, height } = this.#contained(new DOMRect(0, 0, picture.clientWidth, picture.clientHeight));
    if (!this.#sight || !show || !canPaint() || width * height === 0) return;
    if (uses(this, "scroll")) this.#viewpoint.controls.watchScrolling(this.#sight.signal);

    const stepS = this.#lastMs === null ? 1 / 60 : Math.min((nowMs - this.#lastMs) / 1000, 0.5);
    const [view, steering] = this.#viewpoint.advance(width / height, stepS, show.extras.kind === "panorama" ? show.extras : null);
    const moment = { ...view, seeThrough: this.#rear.state === "on" };
    const moving = (show.update?.(moment) ?? false) || steering;
    // No event says that a transform has changed, so one that shrinks the element may be about to end, and is ignored.
    const shown = picture.getBoundingClientRect();
    const enlarged = Math.max(1, Math.min(shown.width / picture.clientWidth, shown.height / picture.clientHeight));
    paint(show, moment, canvas, new Vector2(width, height).multiplyScalar(enlarged * devicePixelRatio), this.anaglyph ? this.ipd / 1000 : 0);
    [canvas.hidden, posterSlot.hidden] = [false, true];
    this.#lastMs = moving ? nowMs : null;
    if (moving) this.#redraw();
  }

  #followHead(signal: AbortSignal, started: () => void): Promise<void> {
    const see = (sighting: Sighting | null) => {
      this.#viewpoint.head.see(sighting, this);
      this.#redraw();
    };
    this.#say("");
    this.#head.stopOutOfSight(signal);
    signal.addEventListener("abort", () => see(null));
    return watchFace(this.tracker, (sighting) => (started(), see(sighting)), signal);
  }

  #seeThrough(signal: AbortSignal, started: () => void): Promise<void> {
    this.#say("");
    this.#rear.stopOutOfSight(signal);
    return playCamera(this.#parts.rearCamera, "environment", signal, started);
  }

  async #enterHeadset(signal: AbortSignal, started: () => void): Promise<void> {
    if (this.#loader.show) await present(this.#loader.show, signal, started);
  }
}

// A server has no registry, and a page may hold two copies of this script.
if (typeof customElements !== "undefined" && !customElements.get("oriel-view")) customElements.define("oriel-view", OrielView);
