// The shots in their order, what joins them, and the music.

import { ChevronDown, ChevronUp, ImagePlus, Music, Trash2 } from "lucide-preact";
import type { JSX } from "preact";

import { motions, nameOf, type Shot, type Transition, transitions } from "../project.ts";
import { editProject, editShot, isSample, moveShot, project, shotIndex } from "../state/document.ts";
import { openFiles, openSample } from "../state/opening.ts";
import { goToShot } from "../state/player.ts";
import { stillOf } from "../state/thumbnails.ts";
import { accepted, FileButton, IconButton, optionsOf } from "./controls.tsx";

const dragType = "application/x-oriel-shot";

function ShotRow({ shot, index, shots }: { shot: Shot; index: number; shots: Shot[] }): JSX.Element {
  const name = nameOf(shot.input);
  const onDrop = (event: DragEvent): void => {
    const from = shots.findIndex(({ input }) => input === event.dataTransfer?.getData(dragType));
    if (from >= 0 && from !== index) moveShot(from, index);
  };
  return (
    <li onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      {index > 0 && (
        <select
          aria-label={`Transition to ${name}`}
          value={shot.transition ?? "dissolve"}
          onChange={(event) => editShot({ transition: event.currentTarget.value as Transition }, index)}
        >
          {optionsOf(transitions).map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
      <div
        class={`item ${index === shotIndex.value ? "current" : ""}`}
        draggable
        onDragStart={(event) => event.dataTransfer?.setData(dragType, shot.input)}
      >
        <button class="about" onClick={() => goToShot(index)}>
          <img src={stillOf(shot.input)} alt="" draggable={false} />
          <span>
            <strong>{name}</strong>
            {motions[shot.motion]} · {shot.duration} s
          </span>
        </button>
        {shots.length > 1 && (
          <>
            <IconButton
              icon={ChevronUp}
              label={`Move ${name} earlier`}
              isOff={index === 0}
              onClick={() => moveShot(index, index - 1)}
            />
            <IconButton
              icon={ChevronDown}
              label={`Move ${name} later`}
              isOff={index === shots.length - 1}
              onClick={() => moveShot(index, index + 1)}
            />
            <IconButton
              icon={Trash2}
              label={`Remove ${name}`}
              onClick={() => editProject({ shot: shots.toSpliced(index, 1) })}
            />
          </>
        )}
      </div>
    </li>
  );
}

export function PhotosPanel(): JSX.Element {
  const { shot: shots, audio } = project.value!;
  return (
    <>
      <ol class="shots">
        {shots.map((shot, index) => (
          <ShotRow key={shot.input} {...{ shot, index, shots }} />
        ))}
      </ol>
      <FileButton accept={accepted.anything} onFiles={openFiles}>
        <ImagePlus size={18} /> Add more photos
      </FileButton>
      {audio ? (
        <div class="item">
          <p class="about">
            <Music size={18} />
            <span>
              <strong>{nameOf(audio)}</strong>
              Fades out at the end
            </span>
          </p>
          <IconButton icon={Trash2} label="Remove the music" onClick={() => editProject({ audio: undefined })} />
        </div>
      ) : (
        <FileButton accept={accepted.music} onFiles={openFiles}>
          <Music size={18} /> Add music
        </FileButton>
      )}
      <p class="hint">
        <span>
          Your work is kept in this browser, and nothing is uploaded.{" "}
          <a href="licences.txt" target="_blank">
            Licences
          </a>
        </span>
      </p>
      {!isSample.value && (
        <button class="quiet" onClick={() => void openSample()}>
          Start a new project
        </button>
      )}
    </>
  );
}
