// What is inside the element: the picture, the page's own children over it, and the buttons over those.

import { make } from "./dom.ts";

// The host's box must be the one that oriel-view.css gives it.
const rules = `
:host { display: block; position: relative; isolation: isolate; overflow: hidden; aspect-ratio: 16 / 9; touch-action: pan-y }
:host([hidden]), [hidden] { display: none !important }
div, img, video, canvas, ::slotted([slot=poster]) {
  position: absolute; inset: 0; width: 100%; height: 100%; object-fit: cover; object-position: var(--poster-at, center); user-select: none
}
:host([fit=contain i]) :is(img, canvas), :host([fit=contain i]) ::slotted([slot=poster]) { object-fit: contain }
div { z-index: -1; outline: none }
div.turns { touch-action: none; cursor: grab }
div.turns.held { cursor: grabbing }
div:focus-visible::after { content: ""; position: absolute; inset: 0; border: 2px solid #000; box-shadow: inset 0 0 0 2px #fff }
nav {
  position: absolute; z-index: 2147483647; display: flex; gap: 8px; justify-content: end; flex-wrap: wrap; pointer-events: none;
  inset: auto max(12px, env(safe-area-inset-right)) max(12px, env(safe-area-inset-bottom)) max(12px, env(safe-area-inset-left))
}
button, p { margin: 0; padding: 12px 16px; border: 0; border-radius: 22px; font: 15px/20px system-ui; color: #fff; background: #000b }
button { cursor: pointer; pointer-events: auto; box-shadow: 0 0 0 1px #fff6 }
button[aria-pressed=true] { color: #000; background: #fffd }
button:focus-visible { outline: 2px solid #fff; box-shadow: 0 0 0 4px #000 }
p:empty { padding: 0 }`;

let style: CSSStyleSheet | undefined;

export function makeShadow(host: HTMLElement, buttons: HTMLButtonElement[]) {
  const parts = {
    picture: make("div", { role: "img", tabIndex: 0 }),
    rearCamera: make("video", { hidden: true }),
    posterSlot: make("slot", { name: "poster" }),
    poster: make("img", { alt: "", hidden: true, draggable: false }),
    canvas: make("canvas", { hidden: true, width: 0, height: 0 }),
    status: make("p", { role: "status" }),
  };
  const bar = make("nav");
  bar.part.add("controls");
  bar.append(parts.status, ...buttons);
  parts.posterSlot.append(parts.poster);
  parts.picture.append(parts.rearCamera, parts.posterSlot, parts.canvas);

  // A Content Security Policy that forbids <style> still allows this.
  if (!style) (style = new CSSStyleSheet()).replaceSync(rules);
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [style];
  shadow.append(parts.picture, make("slot"), bar);
  return parts;
}
