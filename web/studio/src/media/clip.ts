// Encodes a project with the browser's own codecs.

import {
  type AudioCodec,
  AudioSample,
  AudioSampleSource,
  BufferTarget,
  getFirstEncodableAudioCodec,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  type VideoCodec,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";

import type { Photo } from "../assets.ts";
import { type Renderer, shotsAt } from "../engine/renderer.ts";
import { type Project, sizeOf } from "../project.ts";
import { videoColourSpace, videoPlanes } from "./colour.ts";

export type ClipFormat = "mp4" | "webm";

export interface Sound {
  sampleRate: number;
  channels: Float32Array[];
}

/** Those that play in the most places come first. */
const formats: Record<ClipFormat, { name: string; other: string; video: VideoCodec[]; audio: AudioCodec[] }> = {
  mp4: { name: "MP4", other: "WebM", video: ["avc", "hevc"], audio: ["aac", "opus"] },
  webm: { name: "WebM", other: "MP4", video: ["vp9", "av1", "vp8"], audio: ["opus", "vorbis"] },
};

/** A browser's encoders are made for calls, and need more than a film's would: 19 Mbit/s for 1080p. */
const bitsAPixelOfOneShot = 0.3;
/** Every pixel changes in a transition, and they do not look ahead, so with less the next photo arrives smeared. */
const bitsAPixelOfSlideshow = 1.2;
const mostVideoBitrate = 50e6;
const audioBitrate = 192_000;

async function addSound(source: AudioSampleSource, { sampleRate, channels }: Sound): Promise<void> {
  for (let first = 0; first < channels[0]!.length; first += sampleRate) {
    const planes = channels.map((samples) => samples.subarray(first, first + sampleRate));
    const data = new Float32Array(planes.length * planes[0]!.length);
    for (const [index, plane] of planes.entries()) data.set(plane, index * plane.length);
    const sample = new AudioSample({
      data,
      format: "f32-planar",
      numberOfChannels: planes.length,
      sampleRate,
      timestamp: first / sampleRate,
    });
    await source.add(sample);
    sample.close();
  }
  source.close();
}

export async function encodeClip(
  renderer: Renderer,
  project: Project,
  photos: Record<string, Photo>,
  format: ClipFormat,
  sound: Sound | undefined,
  onProgress: (done: number) => void,
): Promise<Blob> {
  const { name, other, video, audio } = formats[format];
  const { width, height } = sizeOf(project);
  const bitsAPixel = project.shot.length > 1 ? bitsAPixelOfSlideshow : bitsAPixelOfOneShot;
  const bitrate = Math.round(Math.min(bitsAPixel * width * height * project.fps, mostVideoBitrate));
  const codec = await getFirstEncodableVideoCodec(video, { width, height, bitrate });
  if (!codec)
    throw new Error(
      `This browser cannot make ${name} files at ${width} × ${height}. Try ${other} or a smaller size, or save the project for “oriel render”.`,
    );

  const target = new BufferTarget();
  const output = new Output({
    target,
    format: format === "mp4" ? new Mp4OutputFormat({ fastStart: "in-memory" }) : new WebMOutputFormat(),
  });
  const frames = new VideoSampleSource({ codec, bitrate, latencyMode: "quality" });
  output.addVideoTrack(frames, { frameRate: project.fps });
  let music: AudioSampleSource | undefined;
  if (sound) {
    const settings = { numberOfChannels: sound.channels.length, sampleRate: sound.sampleRate, bitrate: audioBitrate };
    const audioCodec = await getFirstEncodableAudioCodec(audio, settings);
    if (!audioCodec)
      throw new Error(`This browser cannot put sound in ${name} files. Try ${other}, or remove the music.`);
    music = new AudioSampleSource({ codec: audioCodec, bitrate: audioBitrate });
    output.addAudioTrack(music);
  }
  await output.start();
  if (sound && music) await addSound(music, sound);

  const timeline = await renderer.prepare(project, photos, 0, 0);
  let prepared = "";
  for (let index = 0; index < timeline.frames; index++) {
    const timeS = index * timeline.step;
    // No more than two shots are held, so a long slideshow needs no more memory than a short one.
    const shots = shotsAt(timeline, timeS);
    if (prepared !== shots.join()) await renderer.prepare(project, photos, ...shots);
    prepared = shots.join();
    const timing = { timestamp: index / project.fps, duration: 1 / project.fps };
    const sample = new VideoSample(videoPlanes(renderer.engine.draw(timeS)), {
      format: "I420",
      colorSpace: videoColourSpace,
      codedWidth: width,
      codedHeight: height,
      ...timing,
    });
    await frames.add(sample);
    sample.close();
    onProgress((index + 1) / timeline.frames);
  }
  await output.finalize();
  return new Blob([target.buffer!], { type: output.format.mimeType });
}
