export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, fields: Partial<HTMLElementTagNameMap[Tag]> = {}) {
  return Object.assign(document.createElement(tag), fields);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Reports whether the element is within `margin` of the window, now and at each change, until `signal` ends it. */
export function watchSight(element: Element, margin: string, report: (inSight: boolean) => void, signal: AbortSignal): void {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!signal.aborted) report(entries.at(-1)?.isIntersecting ?? false);
    },
    { rootMargin: margin },
  );
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Each tree is asked, since in Firefox a shadow root sees through all that is outside it. */
function isOnTop(element: Element, x: number, y: number): boolean {
  const root = element.getRootNode() as Document | ShadowRoot;
  return root.elementFromPoint(x, y) === element && (!(root instanceof ShadowRoot) || isOnTop(root.host, x, y));
}

/** False for one that is off screen, hidden, transparent or covered. Its top or its bottom is enough. */
export function canBePressed(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const isHit = [0.1, 0.5, 0.9].some((share) => isOnTop(element, x + width / 2, y + share * height));
  return isHit && [element, ...ancestorsOf(element)].every((each) => getComputedStyle(each).opacity !== "0");
}

/** What the element is laid out in, through slots and shadow roots. */
export function ancestorsOf(element: Element): Element[] {
  const { assignedSlot, parentElement, parentNode } = element;
  const parent = assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

export function scrolls(element: Element): boolean {
  const mayScroll = element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY);
  return mayScroll && element.scrollHeight > element.clientHeight;
}
