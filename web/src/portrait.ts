// The eyes of the people in a photo follow a target, as source/photo/portrait.cpp makes them in the window.

import { Group, MathUtils, Mesh, PlaneGeometry, ShaderMaterial, type Texture, Vector2, Vector3 } from "three";

import type { PersonExtras, PortraitEyeExtras } from "./format.ts";
import { nominalRestM } from "./show.ts";

/** From the eyeball's centre to the iris, in radii of the iris. */
const pivotToIris = 1.8;

const vertexShader = `
uniform vec2 size;
varying vec2 px;
void main() {
  px = vec2(uv.x, 1.0 - uv.y) * size;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

// The twin of PortraitEye::look.
const fragmentShader = `
uniform sampler2D parts;
uniform vec2 size;
uniform vec2 iris;
uniform float radius;
uniform float blur;
uniform vec2 slit;
uniform vec2 shift;
varying vec2 px;

vec3 part(float number, vec2 at) {
  at = clamp(at, vec2(0.5), size - 0.5) / size;
  return texture(parts, vec2(at.x, (at.y + number) / 4.0)).rgb;
}

void main() {
  vec3 white = part(0.0, px);
  vec3 masks = part(3.0, px);
  vec2 offset = px - iris - shift;
  float cover = masks.g * (1.0 - smoothstep(-blur, blur, length(offset + slit * dot(offset, slit)) - radius));
  vec3 lit = part(1.0, px - shift);
  const vec3 grey = vec3(0.3, 0.59, 0.11);
  vec3 colour = mix(white, lit * min(dot(white, grey) / max(dot(lit, grey), 1.0 / 255.0), 1.0), cover);
  colour += (1.0 - colour) * part(2.0, px);
  gl_FragColor = vec4(colour, smoothstep(0.0, 0.5 * blur, length(shift)) * min(4.0 * (masks.r + cover), 1.0));
}`;

/** An eye is small and smooth, so a card at the depth of its iris lies on it from every side. */
function eyeCard(eye: PortraitEyeExtras, parts: Texture | undefined, shift: Vector2): Mesh {
  if (!parts) throw new Error("the file's eyes name a picture that it lacks");
  const values = { parts, size: eye.sizePx, iris: eye.irisPx, radius: eye.radiusPx, blur: eye.blurPx, slit: eye.slit ?? [0, 0], shift };
  const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, transparent: true, depthTest: false });
  const card = new Mesh(new PlaneGeometry(...eye.size), material);
  card.position.set(...eye.centre);
  card.renderOrder = 1; // After the outlines.
  return card;
}

/** In strides, for a direction in the picture. */
function roomAlong({ room }: PersonExtras, direction: Vector2): number {
  const at = (direction.angle() / (2 * Math.PI)) * room.length;
  const entry = (index: number) => room[index % room.length] ?? 0;
  return MathUtils.lerp(entry(Math.floor(at)), entry(Math.floor(at) + 1), at % 1);
}

export class Portrait extends Group {
  readonly #people;
  readonly #focus = new Vector3(0, 0, nominalRestM);

  constructor(people: PersonExtras[], pictures: Texture[]) {
    super();
    this.#people = people.map((person) => ({ person, eyes: person.eyes.map((eye) => ({ eye, shift: new Vector2() })) }));
    for (const { eye, shift } of this.#people.flatMap(({ eyes }) => eyes)) this.add(eyeCard(eye, pictures[eye.image], shift));
  }

  /**
   * Goes `settle` of the way to a target before the element's nominal glass, and returns whether there is more to go.
   * `onGlass` takes a point of the scene there. A target at the viewer's rest leaves the eyes as they were taken.
   */
  follow(target: Vector3, settle: number, onGlass: (point: Vector3) => Vector3): boolean {
    this.#focus.lerp(target, settle);
    for (const { person, eyes } of this.#people) {
      const from = onGlass(new Vector3(...person.at));
      const { x, y } = this.#focus.clone().sub(from).normalize().sub(new Vector3(0, 0, nominalRestM).sub(from).normalize());
      const turn = new Vector2(x, -y);
      // Both eyes slow to a stop together, when the first runs out of room.
      const room = roomAlong(person, turn);
      const strides = room * Math.tanh((pivotToIris * turn.length()) / room);
      for (const { eye, shift } of eyes) shift.copy(turn).setLength(strides * (eye.stridePx ?? eye.radiusPx));
    }
    return this.#focus.distanceTo(target) > 1e-4;
  }
}
