// Play, and a strip of the shots to scrub along.

import { Pause, Play } from "lucide-preact";
import type { JSX } from "preact";

import { durationOf, type Project } from "../project.ts";
import { project, shotIndex } from "../state/document.ts";
import { isPlaying, pauseAt, timeS, togglePlaying } from "../state/player.ts";
import { stillOf } from "../state/thumbnails.ts";
import { pickTool, tool } from "../state/tools.ts";
import { IconButton } from "./controls.tsx";

/** Apart from the rest, since it changes with every frame. */
function Playhead({ of }: { of: Project }): JSX.Element {
  const frames = Math.round(durationOf(of) * of.fps);
  const frame = Math.min(Math.round(timeS.value * of.fps), frames - 1);
  const text = `${(frame / of.fps).toFixed(1)} / ${durationOf(of).toFixed(1)} s`;
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={text}
        max={frames - 1}
        value={frame}
        onInput={(event) => pauseAt(event.currentTarget.valueAsNumber / of.fps)}
      />
      <span class="clock">{text}</span>
    </>
  );
}

export function Transport(): JSX.Element {
  const now = project.value;
  const toggle = (): void => {
    if (tool.value !== "depth") return togglePlaying();
    // The depth is shown on the photo itself, which does not move.
    pickTool("move");
    isPlaying.value = true;
  };
  return (
    <div class="transport">
      <IconButton
        icon={isPlaying.value ? Pause : Play}
        label={isPlaying.value ? "Pause" : "Play"}
        isOff={!now}
        onClick={toggle}
      />
      <div class="strip">
        {now?.shot.map(({ input, duration }, index) => (
          <div
            key={input}
            class={index === shotIndex.value ? "current" : ""}
            style={{ flexGrow: duration, backgroundImage: `url(${stillOf(input)})` }}
          />
        ))}
      </div>
      {now && <Playhead of={now} />}
    </div>
  );
}
