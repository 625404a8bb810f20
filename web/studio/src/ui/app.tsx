// The page as a whole, and what it listens for.

import { useSignal, useSignalEffect } from "@preact/signals";
import {
  Brush,
  Download,
  ImagePlus,
  Images,
  type LucideIcon,
  Move3d,
  Palette,
  Redo2,
  Type,
  Undo2,
  X,
} from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";

import { nameOf, type Shot } from "../project.ts";
import { canRedo, canUndo, isSample, project, redo, shot, shotIndex, undo } from "../state/document.ts";
import { depthQuestion } from "../state/model.ts";
import { openFiles } from "../state/opening.ts";
import { togglePlaying } from "../state/player.ts";
import { saveState } from "../state/saving.ts";
import { notice, task } from "../state/status.ts";
import { stillOf } from "../state/thumbnails.ts";
import { isFolded, pickTool, type Tool, tool } from "../state/tools.ts";
import { accepted, FileButton, IconButton, Progress } from "./controls.tsx";
import { DepthDialog, DepthPanel } from "./depth.tsx";
import { LookPanel } from "./look.tsx";
import { MovePanel } from "./move.tsx";
import { PhotosPanel } from "./photos.tsx";
import { SaveDialog } from "./save.tsx";
import { Stage } from "./stage.tsx";
import { TitlePanel } from "./title.tsx";
import { Transport } from "./transport.tsx";

const tools: Record<Tool, { label: string; Icon: LucideIcon; Panel: (props: { shot: Shot }) => JSX.Element }> = {
  move: { label: "Move", Icon: Move3d, Panel: MovePanel },
  look: { label: "Look", Icon: Palette, Panel: LookPanel },
  depth: { label: "Depth", Icon: Brush, Panel: DepthPanel },
  title: { label: "Title", Icon: Type, Panel: TitlePanel },
  photos: { label: "Photos", Icon: Images, Panel: PhotosPanel },
};

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (target.closest("textarea, dialog")) return;
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) (key === "y" || event.shiftKey ? redo : undo)();
  else if (
    key === " " &&
    !target.closest("button, summary, select, a, [type=checkbox], .brushing") &&
    tool.value !== "depth"
  )
    togglePlaying();
  else return;
  event.preventDefault();
}

/** Files may be dropped or pasted anywhere. */
function DropZone(): JSX.Element | null {
  const isOver = useSignal(false);
  useEffect(() => {
    const take = (event: Event, data: DataTransfer | null): void => {
      isOver.value = false;
      if (!data?.files.length) return;
      event.preventDefault();
      if (!saveState.value) void openFiles([...data.files]);
    };
    addEventListener("dragover", (event) => {
      isOver.value = event.dataTransfer?.types.includes("Files") ?? false;
      if (isOver.value) event.preventDefault();
    });
    addEventListener("dragleave", (event) => (isOver.value &&= event.relatedTarget !== null));
    addEventListener("drop", (event) => take(event, event.dataTransfer));
    addEventListener("paste", (event) => take(event, event.clipboardData));
    addEventListener("keydown", onKey);
  }, []);
  if (!isOver.value) return null;
  return (
    <div class="drop">
      <ImagePlus size={44} strokeWidth={1.5} />
      <h2>{isSample.value ? "Drop it to see it move" : "Drop it to add it"}</h2>
      <p>Photos, depth maps, music or a project. They stay on this device.</p>
    </div>
  );
}

function Messages(): JSX.Element {
  useSignalEffect(() => {
    if (!notice.value || notice.value.isFailure) return;
    const timer = setTimeout(() => (notice.value = undefined), 10_000);
    return () => clearTimeout(timer);
  });
  const [said, work] = [notice.value, task.value];
  const dismiss = (): void => (notice.value = undefined);
  const act = (): void => {
    dismiss();
    said?.action?.run();
  };
  return (
    <div class="messages">
      {said && (
        <div class={`message ${said.isFailure ? "failed" : ""}`} role={said.isFailure ? "alert" : "status"}>
          <p>{said.text}</p>
          {said.action && <button onClick={act}>{said.action.label}</button>}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
      {work && (
        <div class="message working" role="status">
          <div>
            <p>{work.label}</p>
            <Progress label={work.label} done={work.done} />
          </div>
          <button onClick={work.cancel}>Cancel</button>
        </div>
      )}
      {!work && !said && !depthQuestion.value && isSample.value && (tool.value === "move" || !project.value) && (
        <div class="message welcome">
          <p>
            <strong>
              <span class="with-mouse">Drop a photo here</span>
              <span class="with-touch">Try your own</span>
            </strong>
            Nothing is uploaded.
          </p>
          <FileButton accept={accepted.anything} look="primary" onFiles={openFiles}>
            Choose a photo
          </FileButton>
        </div>
      )}
    </div>
  );
}

function openSaving(): void {
  notice.value = undefined;
  saveState.value = { step: "choosing" };
}

function Header(): JSX.Element {
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width={24} height={24} /> Oriel <span>Studio</span>
      </h1>
      <IconButton icon={Undo2} label="Undo" isOff={!canUndo.value} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" isOff={!canRedo.value} onClick={redo} />
      <FileButton accept={accepted.anything} look="shrinks" onFiles={openFiles}>
        <ImagePlus size={18} /> <span>Add photos</span>
      </FileButton>
      <button class={isSample.value ? "" : "primary"} disabled={!project.value} onClick={openSaving}>
        <Download size={18} /> Save
      </button>
    </header>
  );
}

function Tools(): JSX.Element {
  const { label, Panel } = tools[tool.value];
  const count = project.value?.shot.length ?? 0;
  return (
    <>
      <nav aria-label="Tools">
        {Object.entries(tools).map(([name, { label: own, Icon }]) => (
          <button
            key={name}
            aria-expanded={tool.value === name && !isFolded.value}
            onClick={() => pickTool(name as Tool)}
          >
            <Icon size={20} strokeWidth={1.75} />
            {own}
          </button>
        ))}
      </nav>
      <section key={label} class="panel stack" aria-label={label} hidden={isFolded.value}>
        {shot.value && count > 1 && tool.value !== "photos" && (
          <p class="editing">
            <img src={stillOf(shot.value.input)} alt="" />
            <span>
              Photo {shotIndex.value + 1} of {count} · {nameOf(shot.value.input)}
            </span>
          </p>
        )}
        {shot.value && <Panel shot={shot.value} />}
      </section>
    </>
  );
}

function Dialogs(): JSX.Element {
  return (
    <>
      {depthQuestion.value && <DepthDialog question={depthQuestion.value} />}
      {saveState.value && <SaveDialog state={saveState.value} />}
    </>
  );
}

export function App(): JSX.Element {
  return (
    <div class="app">
      {shot.value && <img class="glow" src={stillOf(shot.value.input)} alt="" />}
      <Header />
      <main>
        <Stage>
          <Messages />
        </Stage>
      </main>
      <Transport />
      <Tools />
      <Dialogs />
      <DropZone />
    </div>
  );
}

export function Apology({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <main class="apology">
      <img src="icon.svg" alt="" width={48} height={48} />
      <h1>{title}</h1>
      <p>{children}</p>
    </main>
  );
}
