// tests/io/web_vectors_test.cpp holds the C++ to the same answers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PerspectiveCamera, Vector3 } from "three";

import vectors from "../../tests/vectors.json" with { type: "json" };
import { anglesTo, easedEye, heldWithin, pupilShift, turnBy } from "../src/maths.ts";
import { aimThrough } from "../src/show.ts";

const solvers = {
  projection({ glass, eye, point }) {
    const camera = new PerspectiveCamera();
    aimThrough(camera, glass, eye);
    camera.updateMatrixWorld();
    const { x, y } = new Vector3(...point).project(camera);
    return [(1 + x) / 2, (1 - y) / 2];
  },
  easedEye: ({ glass, eye, restM, widthsPerM }) => easedEye(glass, eye, restM, widthsPerM),
  eyeDirection: ({ target, reachDeg }) => new Vector3(0, 0, 1).applyMatrix4(turnBy(heldWithin(anglesTo(target), reachDeg))).toArray(),
  pupilShift: ({ target, headRadius, reach }) => pupilShift(target, headRadius, reach),
};

for (const [name, solve] of Object.entries(solvers)) {
  test(`${name} agrees with the C++`, () => {
    assert.ok(vectors[name].length > 0);
    for (const each of vectors[name]) {
      const found = solve(each);
      assert.ok(each.answer.every((value, i) => Math.abs(value - found[i]) < 1e-4), `${JSON.stringify(each)} gave ${found}`);
    }
  });
}
