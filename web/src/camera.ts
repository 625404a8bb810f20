/**
 * Plays a camera in `video` until `signal` ends it, and starts `use` at the first frame.
 * Fails if the camera is refused or ends, or if `use` fails. Either way the camera is then off.
 */
export async function playCamera(
  video: HTMLVideoElement,
  facingMode: "user" | "environment",
  signal: AbortSignal,
  use: () => Promise<void> | void,
): Promise<void> {
  if (!window.isSecureContext) throw new Error("a camera needs HTTPS");
  const size = facingMode === "user" ? { width: 640, height: 480 } : { width: 1280 };
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode, ...size } });
  try {
    if (signal.aborted) return;
    await new Promise((stopped, failed) => {
      signal.addEventListener("abort", stopped);
      for (const track of stream.getTracks()) track.addEventListener("ended", () => failed(new Error("the camera has stopped")));
      Object.assign(video, { srcObject: stream, muted: true, playsInline: true }).play().then(use).catch(failed);
    });
  } finally {
    for (const track of stream.getTracks()) track.stop();
    if (video.srcObject === stream) video.srcObject = null;
  }
}
