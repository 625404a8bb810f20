// The package's types. docs/web.md says what each property means.

/** Each property reflects the attribute of the same name, and gives its default where that is absent or makes no sense. */
export interface OrielViewProperties {
  src: string;
  poster: string;
  alt: string;
  fit: "cover" | "contain";
  subject: [x: number, y: number] | null;
  viewpoint: string;
  tracker: string;
  viewerEye: "right" | "left" | "centre";
  ipd: number;
  cameraFov: number;
  screenDiagonal: number | null;
  viewingDistance: number;
  anaglyph: boolean;
  anchored: boolean;
  seeThrough: boolean;
  look: [yaw: number, pitch: number] | null;
  viewFov: number | null;
  eye: [x: number, y: number, z: number] | null;
}

export interface OrielView extends HTMLElement, OrielViewProperties {}
export const OrielView: { prototype: OrielView; new (): OrielView };

declare global {
  interface HTMLElementTagNameMap {
    "oriel-view": OrielView;
  }
}
