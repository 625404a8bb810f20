// The ruled box behind the glass, which tells the eye how deep a model stands.

import {
  BackSide,
  BoxGeometry,
  CanvasTexture,
  type Color,
  Float32BufferAttribute,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  RepeatWrapping,
  RingGeometry,
  Vector3,
} from "three";

import type { Pair, RoomExtras } from "./format.ts";

/** Between the lines, a wall has this share of their light. */
const cellLevel = 0.4;

function ruledCell(): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 128 });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, 128, 128);
    pen.fillStyle = `hsl(0 0% ${100 * cellLevel}%)`;
    pen.fillRect(2, 2, 124, 124);
  }
  return Object.assign(new CanvasTexture(canvas), { wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 8 });
}

/** Less light in the corners, and most in a pool at the floor and the back. `point` is in the unit cube. */
function glowAt(point: Vector3): number {
  const gaps = [0.5 - Math.abs(point.x), 0.5 - Math.abs(point.y), 0.5 + point.z];
  const open = gaps.reduce((light, gap) => light * (1 - 0.4 * Math.exp(-9 * gap)), 1 / 0.6);
  const fromPool = new Vector3(2.3 * point.x, 1.35 * (point.y + 0.3), 0.9 * (point.z + 0.05));
  return open * (0.2 + 1.15 * Math.exp(-1.3 * fromPool.lengthSq()));
}

function glowingBox(): BoxGeometry {
  const box = new BoxGeometry(1, 1, 1, 16, 16, 16);
  const points = box.getAttribute("position");
  const glows = Array.from({ length: points.count }, (_, i) => glowAt(new Vector3().fromBufferAttribute(points, i)));
  const colours = glows.flatMap((glow) => [glow, glow, glow]);
  return box.setAttribute("color", new Float32BufferAttribute(colours, 3));
}

export class Room extends Group {
  private readonly walls: Mesh<BoxGeometry, MeshLambertMaterial[]>;
  /** Lies on the glass, for things to stand out against. */
  private readonly border: Mesh;

  constructor(colour: Color) {
    super();
    const color = colour.clone().multiplyScalar(1 / cellLevel);
    // Only the insides are drawn, so the side that is the glass is open.
    const wall = () => new MeshLambertMaterial({ color, map: ruledCell(), side: BackSide, vertexColors: true });
    const [sides, floors, ends] = [wall(), wall(), wall()];
    this.walls = new Mesh(glowingBox(), [sides, sides, floors, floors, ends, ends]);
    this.walls.receiveShadow = true;
    const paint = new MeshBasicMaterial({ color: colour.clone().multiplyScalar(0.07) });
    this.border = new Mesh(new RingGeometry(Math.SQRT1_2, 1, 4, 1, Math.PI / 4), paint);
    this.add(this.walls, this.border);
  }

  resize(glass: Pair, { depthM, borderM }: RoomExtras): void {
    const [width, height] = [glass[0] - 2 * borderM, glass[1] - 2 * borderM];
    this.walls.scale.set(width, height, depthM);
    this.walls.position.z = -depthM / 2;
    this.border.scale.set(width, height, 1);
    this.border.visible = borderM > 0;
    const cells = (length: number) => Math.max(1, Math.round((8 * length) / Math.min(width, height)));
    const [sides, , floors, , ends] = this.walls.material;
    sides?.map?.repeat.set(cells(depthM), cells(height));
    floors?.map?.repeat.set(cells(width), cells(depthM));
    ends?.map?.repeat.set(cells(width), cells(height));
  }
}
