// Music, as a sequence has it: repeated to the clip's length, and faded out. Workers have no Web Audio.

import { durationOf, musicFadeS, type Project } from "../project.ts";
import type { Sound } from "./clip.ts";

const sampleRate = 48_000;
/** Decoding takes 23 MB for each minute. */
const mostMegabytes = 100;

export async function decodeMusic(file: Blob, name: string): Promise<AudioBuffer> {
  if (file.size > mostMegabytes * 1e6)
    throw new Error(`“${name}” is larger than ${mostMegabytes} MB. Choose a shorter piece.`);
  return new OfflineAudioContext(2, 1, sampleRate).decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Error(`“${name}” is not music that this browser can play. Choose an MP3, M4A, WAV or FLAC.`);
  });
}

export async function mixMusic(buffer: AudioBuffer, project: Project): Promise<Sound> {
  const durationS = durationOf(project);
  const context = new OfflineAudioContext(2, Math.round(durationS * sampleRate), sampleRate);
  const source = new AudioBufferSourceNode(context, { buffer, loop: true });
  const fader = new GainNode(context);
  fader.gain.setValueAtTime(1, durationS - musicFadeS(project)).linearRampToValueAtTime(0, durationS);
  source.connect(fader).connect(context.destination);
  source.start();
  const mix = await context.startRendering();
  return { sampleRate, channels: [mix.getChannelData(0), mix.getChannelData(1)] };
}
