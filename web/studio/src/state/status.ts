// What the page says is going on.

import { signal } from "@preact/signals";

import { Cancelled, messageOf } from "../engine/client.ts";

export interface Notice {
  text: string;
  isFailure?: boolean;
  action?: { label: string; run: () => void };
}

export interface Task {
  label: string;
  /** From 0 to 1, where that is known. */
  done?: number;
  cancel: () => void;
}

export const notice = signal<Notice | undefined>();
export const task = signal<Task | undefined>();

export function report(error: unknown, action?: Notice["action"]): void {
  if (!(error instanceof Cancelled)) notice.value = { text: messageOf(error), isFailure: true, action };
}
