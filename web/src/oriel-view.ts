// <oriel-view src="scene.glb">. docs/web.md lists its attributes and events.

import { Controls } from "./controls.ts";
import { openCamera, trackHead } from "./head.ts";
import { loadShow } from "./load.ts";
import { Painter } from "./painter.ts";
import { reducedMotion, settingsOf } from "./settings.ts";
import type { Show } from "./show.ts";
import { Tilt } from "./tilt.ts";
import { Viewpoint } from "./viewpoint.ts";

const style = new CSSStyleSheet();
style.replaceSync(`
:host { display: block; position: relative; overflow: hidden; aspect-ratio: 16 / 9; touch-action: pan-y }
:host([hidden]), [hidden] { display: none !important }
div, img, video, canvas { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: cover; user-select: none }
:host([fit=contain i]) :is(img, canvas) { object-fit: contain }
nav { position: absolute; inset: auto 12px 12px; display: flex; gap: 8px; justify-content: end; flex-wrap: wrap }
button, p { margin: 0; padding: 12px 16px; border: 0; border-radius: 22px; font: 15px/20px system-ui; color: #fff; background: #000b }
button { cursor: pointer }
button[aria-pressed=true] { color: #000; background: #fffd }
p:empty { display: none }`);

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, fields: Partial<HTMLElementTagNameMap[Tag]> = {}) {
  return Object.assign(document.createElement(tag), fields);
}

/** The largest box of that shape in the middle of another. */
function contained({ x, y, width, height }: DOMRect, aspect: number): DOMRect {
  const inner = Math.min(width, height * aspect);
  return new DOMRect(x + (width - inner) / 2, y + (height - inner / aspect) / 2, inner, inner / aspect);
}

function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class OrielView extends HTMLElement {
  static observedAttributes = "src alt poster fit tracker see-through viewpoint eye look view-fov anaglyph anchored".split(" ");

  private readonly poster = make("img", { alt: "", hidden: true, draggable: false });
  private readonly rearCamera = make("video", { hidden: true });
  private readonly picture = make("div", { role: "img", tabIndex: 0 });
  private readonly status = make("p", { role: "status" });
  private readonly headButton = this.toggle("Follow my head", (signal) => this.followHead(signal));
  private readonly rearButton = this.toggle("See through", (signal) => this.seeThrough(signal));
  private readonly headsetButton = this.toggle("Enter VR", (signal) => this.enterHeadset(signal));

  private connection = new AbortController();
  private loading = new AbortController();
  private viewpoint: Viewpoint | null = null;
  private show: Show | null = null;
  private painter: Painter | null = null;
  private requested: string | null = null;
  private onScreen = false;
  private drawn = false;
  private fovDeg = 90;
  private frame = 0;
  private lastMs: number | null = null;

  constructor() {
    super();
    const bar = make("nav");
    bar.part.add("controls");
    bar.append(this.status, this.headButton, this.rearButton, this.headsetButton);
    this.picture.append(this.rearCamera, this.poster);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style];
    shadow.append(this.picture, bar);
  }

  connectedCallback(): void {
    this.connection = new AbortController();
    const { signal } = this.connection;
    const changed = () => this.redraw();
    const uses = (name: string) => settingsOf(this).uses(name);
    const turningFovDeg = () => (this.show?.panorama ? this.fovDeg : null);
    const controls = new Controls({ element: this, uses, turningFovDeg, changed }, signal);
    const tilted = () => {
      if (!uses("tilt")) return;
      controls.postponeDrift();
      this.redraw();
    };
    this.viewpoint = new Viewpoint(controls, new Tilt(tilted, signal));
    this.addEventListener("click", () => uses("tilt") && Tilt.ask(), { signal, once: true });
    reducedMotion.addEventListener("change", changed, { signal });
    window.addEventListener("resize", changed, { signal }); // A change of zoom or of monitor too.

    const sizes = new ResizeObserver(changed);
    const places = new IntersectionObserver((entries) => this.setOnScreen(entries.at(-1)?.isIntersecting ?? false));
    for (const observer of [sizes, places]) {
      observer.observe(this);
      signal.addEventListener("abort", () => observer.disconnect());
    }
  }

  disconnectedCallback(): void {
    this.connection.abort();
    this.setOnScreen(false);
  }

  attributeChangedCallback(): void {
    this.picture.ariaLabel = this.getAttribute("alt");
    const poster = this.getAttribute("poster");
    if (poster && poster !== this.poster.getAttribute("src")) this.poster.src = poster;
    this.refresh();
  }

  private setOnScreen(onScreen: boolean): void {
    this.onScreen = onScreen;
    if (!onScreen && this.headsetButton.ariaPressed !== "true") this.closePainter();
    this.refresh();
  }

  private closePainter(): void {
    this.painter?.close(this.show);
    this.painter = null;
    this.drawn = false;
  }

  private refresh(): void {
    const address = this.getAttribute("src");
    if (this.onScreen && address !== this.requested) void this.load(address);
    this.poster.hidden = this.drawn || !this.hasAttribute("poster");
    this.headButton.hidden = !this.show || !this.hasAttribute("tracker");
    this.rearButton.hidden = !this.show?.update || !this.hasAttribute("see-through");
    // A panorama is dragged in every direction; over anything else a finger still scrolls the page.
    this.picture.style.touchAction = this.show?.panorama ? "none" : "";
    this.redraw();
  }

  private async load(address: string | null): Promise<void> {
    this.loading.abort();
    const { signal } = (this.loading = new AbortController());
    this.closePainter();
    [this.requested, this.show, this.status.textContent, this.headsetButton.hidden] = [address, null, "", true];
    if (!address) return;
    try {
      const show = await loadShow(address, signal);
      const hasHeadset = show.panorama && (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false));
      if (signal.aborted) return;
      this.show = show;
      this.headsetButton.hidden = !hasHeadset;
      this.refresh();
      this.dispatchEvent(new Event("load"));
    } catch (error) {
      if (!signal.aborted) this.fail(`The scene could not be loaded: ${causeOf(error)}`);
    }
  }

  private fail(message: string): void {
    this.status.textContent = message;
    this.dispatchEvent(new ErrorEvent("error", { message }));
  }

  private redraw(): void {
    if (this.frame === 0 && this.onScreen && this.show) this.frame = requestAnimationFrame((nowMs) => this.draw(nowMs));
  }

  private openPainter(): Painter | null {
    try {
      const painter = new Painter();
      // The poster stands in while the context is lost.
      for (const name of ["webglcontextlost", "webglcontextrestored"]) {
        painter.canvas.addEventListener(name, () => {
          if (painter !== this.painter) return;
          painter.canvas.hidden = name === "webglcontextlost";
          this.drawn = false;
          this.refresh();
        });
      }
      this.picture.append(painter.canvas);
      return painter;
    } catch {
      this.show = null;
      this.fail("This browser offers no WebGL 2, so the picture stays still");
      return null;
    }
  }

  private draw(nowMs: number): void {
    this.frame = 0;
    const { show, viewpoint } = this;
    const whole = this.getBoundingClientRect();
    if (!this.onScreen || !show || !viewpoint || whole.width * whole.height === 0) return;
    this.painter ??= this.openPainter();
    if (!this.painter || this.painter.canvas.hidden) return;

    const settings = settingsOf(this);
    const box = settings.contain && show.aspect ? contained(whole, show.aspect) : whole;
    const stepS = this.lastMs === null ? 1 / 60 : Math.min((nowMs - this.lastMs) / 1000, 0.5);
    const [view, steering] = viewpoint.advance(settings, box, stepS, show.panorama);
    this.fovDeg = view.fovDeg;
    const moment = { ...view, seeThrough: !this.rearCamera.hidden };
    const moving = (show.update?.(moment) ?? false) || steering;
    this.painter.draw(show, moment, box, settings.anaglyph ? settings.ipdM : 0);
    this.poster.hidden = this.drawn = true;
    this.lastMs = moving ? nowMs : null;
    if (moving) this.redraw();
  }

  /** A button that runs `work` until it is pressed again. If that fails, the other ways of steering remain. */
  private toggle(label: string, work: (signal: AbortSignal) => Promise<void>): HTMLButtonElement {
    const button = make("button", { textContent: label, hidden: true, ariaPressed: "false" });
    let running: AbortController | null = null;
    button.addEventListener("click", () => {
      if (running) return running.abort();
      const run = (running = new AbortController());
      this.connection.signal.addEventListener("abort", () => run.abort(), { signal: run.signal });
      [button.ariaPressed, this.status.textContent] = ["true", ""];
      void work(run.signal)
        .catch((error: unknown) => this.fail(`${label} is not available: ${causeOf(error)}`))
        .finally(() => {
          run.abort();
          [running, button.ariaPressed] = [null, "false"];
          this.redraw();
        });
    });
    return button;
  }

  private async followHead(signal: AbortSignal): Promise<void> {
    const folder = new URL((this.getAttribute("tracker") ?? "").replace(/([^/])$/, "$1/"), document.baseURI);
    const report = (eyes: Viewpoint["eyes"]) => {
      if (this.viewpoint) this.viewpoint.eyes = eyes;
      this.redraw();
    };
    await trackHead(folder, () => settingsOf(this), report, signal).finally(() => report(null));
  }

  private async seeThrough(signal: AbortSignal): Promise<void> {
    await openCamera(this.rearCamera, "environment", signal);
    this.rearCamera.hidden = false;
    this.redraw();
    if (!signal.aborted) await new Promise((ended) => signal.addEventListener("abort", ended));
    this.rearCamera.hidden = true;
  }

  private async enterHeadset(signal: AbortSignal): Promise<void> {
    if (this.show) await this.painter?.present(this.show, signal);
  }
}

if (!customElements.get("oriel-view")) customElements.define("oriel-view", OrielView);
