// The controls that every panel is made of. Each is a native one underneath, so keys and screen readers work.

import { ChevronRight, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";

type Children = { children?: ComponentChildren };

interface SliderProps {
  label: string;
  value: number;
  range: [least: number, most: number, step: number];
  /** What is shown for the value. */
  text: string;
  onInput: (value: number) => void;
}

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function Slider({ label, value, range: [min, max, step], text, onInput }: SliderProps): JSX.Element {
  return (
    <label class="slider">
      <span>{label}</span>
      <span class="value" aria-hidden>
        {text}
      </span>
      <input
        type="range"
        {...{ min, max, step, value }}
        aria-valuetext={text}
        style={{ "--filled": percent((value - min) / (max - min)) }}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

interface ChoicesProps<Value> {
  label: string;
  options: { value: Value; label: string; picture?: ComponentChildren }[];
  value: Value | undefined;
  look?: "segments" | "cards" | "tiles" | "swatches";
  onChange: (value: Value) => void;
}

export function Choices<Value>({
  label,
  options,
  value,
  look = "segments",
  onChange,
}: ChoicesProps<Value>): JSX.Element {
  const name = useId();
  return (
    <fieldset>
      <legend>{label}</legend>
      <div class={`choices ${look}`}>
        {options.map((option) => (
          <label key={option.label}>
            <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
            {option.picture}
            <span class="name">{option.label}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function optionsOf<Value extends string>(labels: Record<Value, string>): { value: Value; label: string }[] {
  return Object.entries<string>(labels).map(([value, label]) => ({ value: value as Value, label }));
}

export function Switch({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}): JSX.Element {
  return (
    <label class="switch">
      {label}
      <input type="checkbox" role="switch" checked={isOn} onChange={(event) => onChange(event.currentTarget.checked)} />
    </label>
  );
}

export function More({ label, children }: { label: string } & Children): JSX.Element {
  return (
    <details>
      <summary>
        <ChevronRight size={16} /> {label}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  isOff?: boolean;
  onClick: () => void;
}

/** One that is off keeps the focus, which a disabled button would drop. */
export function IconButton({ icon: Icon, label, isOff = false, onClick }: IconButtonProps): JSX.Element {
  return (
    <button class="icon" aria-label={label} title={label} aria-disabled={isOff} onClick={() => isOff || onClick()}>
      <Icon size={18} />
    </button>
  );
}

export const accepted = {
  anything: "image/*,.heic,.heif,.zip,.onnx",
  map: "image/png,image/jpeg,image/webp",
  model: ".onnx",
  music: "audio/*,.mp3,.m4a,.wav,.flac,.ogg",
};

interface FileButtonProps extends Children {
  accept: string;
  look?: string;
  onFiles: (files: File[]) => unknown;
}

export function FileButton({ accept, look, onFiles, children }: FileButtonProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = (): void => {
    const files = [...input.current!.files!];
    input.current!.value = ""; // Or the same file could not be picked twice.
    if (files.length > 0) onFiles(files);
  };
  return (
    <>
      <button class={look} onClick={() => input.current!.click()}>
        {children}
      </button>
      <input ref={input} type="file" hidden accept={accept} multiple={accept === accepted.anything} onChange={take} />
    </>
  );
}

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void } & Children): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  // Each step has a title of its own, and the button that had the focus may have gone with the last.
  useEffect(() => dialog.current!.querySelector<HTMLElement>("button.primary, button.only")?.focus(), [title]);
  const cancel = (event: Event): void => {
    // A file picker that is dismissed sends the same event.
    if (event.target !== dialog.current) return;
    event.preventDefault();
    onClose();
  };
  return (
    <dialog ref={dialog} aria-label={title} onCancel={cancel}>
      <div class="stack">
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

export function Failure({ children }: Children): JSX.Element | null {
  return children ? (
    <p class="failure" role="alert">
      {children}
    </p>
  ) : null;
}

export function Progress({ label, done }: { label: string; done?: number }): JSX.Element {
  return (
    <div class="progress" role="progressbar" aria-label={label} aria-valuenow={done && Math.round(100 * done)}>
      <div class={done === undefined ? "unknown" : ""} style={{ width: percent(done ?? 0.3) }} />
    </div>
  );
}
