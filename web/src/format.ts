// What `oriel export` writes under "oriel" in a GLB's extras. docs/web.md describes it.

export type Pair = [number, number];
export type Triple = [number, number, number];

/** Only a file with Gaussians has version 2. */
export const formatVersion = 2;

/** On the asset. */
export interface AssetExtras {
  /** Of the file's binary chunk. */
  adler32: number;
}

/** Whom eyes follow. With neither it is the viewer. */
export interface TargetExtras {
  point?: Triple;
  followsPointer?: boolean;
}

/** An eye in a photo, taken apart. Pixels count from the corner of a part, and y runs down. */
export interface PortraitEyeExtras {
  /** Holds four parts, one below another: the white, the iris, the catchlight, and how new (red) and how open (green) it is. */
  image: number;
  sizePx: Pair;
  irisPx: Pair;
  radiusPx: number;
  blurPx: number;
  /** The unit of its moves. Default: the radius. */
  stridePx?: number;
  /** Narrows a pupil along this direction, to 1 / (1 + its length squared). */
  slit?: Pair;
  /** Of the card in the scene that a part covers. */
  centre: Triple;
  size: Pair;
}

export interface PersonExtras {
  /** Where in the scene the person looks from. */
  at: Triple;
  /** How many strides the irises can move, in directions evenly spaced from the right through downwards. */
  room: number[];
  eyes: PortraitEyeExtras[];
}

/** Stands as it would behind `glass`, for an eye at `restM`. */
export interface PhotoExtras {
  kind: "photo";
  glass: Pair;
  restM: number;
  /** How many widths of the glass near slides against far, for each metre that the eye moves. */
  widthsPerM: number;
  /** Enlarges a photo that covers an element, so that its borders stay out of sight. */
  coverZoom?: number;
  /** What keeps the subject in elements of several shapes, narrowest first: CSS's `object-position`, in shares. */
  coverPositions?: { aspect: number; position: Pair }[];
  /** For a scene that keeps its true shape: how many times as far the eye moves, to give that parallax. */
  strength?: number;
  portrait?: TargetExtras & { people: PersonExtras[] };
}

export interface PanoramaExtras {
  kind: "panorama";
  /** How far from the centre an eye can go. */
  reachM: number;
  /** The first yaw and pitch, and the first horizontal angle. */
  lookDeg: Pair;
  fovDeg?: number;
  /** The half tangents of the poster. The first view is the most of it that an element's shape holds. */
  firstView?: Pair;
  /** The least and the most that the picture covers. Without `yawsDeg` it goes all the way round. */
  yawsDeg?: Pair;
  pitchesDeg: Pair;
  /** Set for a stereo panorama, whose right eye is the file's second scene: how far apart the two were taken. */
  eyesApartM?: number;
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

/** A light of the model's own, in its node's frame. */
export interface LampExtras {
  node: number;
  distant: boolean;
  position: Triple;
  axis: Triple;
  /** Linear, at a distance of one of the model's units. */
  colour: Triple;
  inverseRange: number;
  /** The cosines of the angles from the axis at which its light ends, and is whole. The first is -2 with no cone. */
  cone: Pair;
  castsShadow: boolean;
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
  lamps?: LampExtras[];
  gaze?: GazeExtras;
}

/** In place of the meshes of a photo or a model. */
export interface GaussianExtras {
  /** Holds an SPZ file of version 3. */
  bufferView: number;
  matrix: number[];
  /** Of what no Gaussian covers, in sRGB from 0 to 1. */
  background: Triple;
}

/** A file with an animated camera is for editors, and the player does not show it. */
export interface MoveExtras {
  kind: "move";
}

export type SceneExtras = { version: number; gaussians?: GaussianExtras } & (PhotoExtras | PanoramaExtras | ModelExtras | MoveExtras);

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
export interface GazeExtras extends TargetExtras {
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
}
