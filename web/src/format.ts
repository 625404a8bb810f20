// What `oriel export` writes under "oriel" in a GLB's extras. docs/web.md describes it.

export type Pair = [number, number];
export type Triple = [number, number, number];

export const formatVersion = 1;

/** Stands as it would behind `glass`, for an eye at `restM`. */
export interface PhotoExtras {
  kind: "photo";
  glass: Pair;
  restM: number;
  /** How many widths of the glass near slides against far, for each metre that the eye moves. */
  widthsPerM: number;
}

export interface PanoramaExtras {
  kind: "panorama";
  /** How far from the centre an eye can go. */
  reachM: number;
  /** The first yaw and pitch, and the first horizontal angle. */
  lookDeg: Pair;
  fovDeg?: number;
  /** The least and the most that the picture covers. Without `yawsDeg` it goes all the way round. */
  yawsDeg?: Pair;
  pitchesDeg: Pair;
}

export interface RoomExtras {
  depthM: number;
  borderM: number;
}

/** Where a model stands behind one shape of glass. */
export interface Setting {
  glass: Pair;
  matrix: number[];
  room?: RoomExtras;
}

export interface ModelExtras {
  kind: "model";
  /** From the narrowest glass to the widest. */
  settings: Setting[];
  /** In sRGB, from 0 to 1. The lights are linear. */
  background: Triple;
  towardsLight: Triple;
  light: Triple;
  sky: Triple;
  ground: Triple;
  gaze?: GazeExtras;
}

export type SceneExtras = { version: number } & (PhotoExtras | PanoramaExtras | ModelExtras);

/** On a layer's material: how a point of the mesh finds its place in the texture. */
export interface LayerExtras {
  mapping: "plane" | "sphere";
  centre: Pair;
  scale: Pair;
  order: number;
}

/** On a model's material. */
export interface MaterialExtras {
  additive?: boolean;
  castsShadow?: boolean;
}

/** To either side, up and down. */
export type Reach = Triple;

export interface Expression {
  morphs: { node: number; morph: number; weight: number }[];
  textures: { material: number; shift: Pair }[];
}

/** Numbers of nodes and materials are the GLB's. Places are in the model's frame at rest. */
export interface GazeExtras {
  head: number;
  axes: number[];
  origin: Triple;
  headFromModel: number[];
  rotating: { node: number; pivot: Triple }[];
  painted: { material: number; centre: Triple; alongX: Pair; alongY: Pair }[];
  /** Whole at the ends of `reachDeg`: left, right, up and down. */
  expressions: Expression[];
  blink: Expression;
  reachDeg: Reach;
  pupilReach: Reach;
  pupilRest: Pair;
  headRadius: number;
  headShare: number;
  converge: boolean;
  leastDepth: number;
  greatestDistance?: number;
  point?: Triple;
}
