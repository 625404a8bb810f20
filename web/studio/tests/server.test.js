// `oriel studio`, asked on loopback.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";

import { folder, program } from "../../tests/support.js";
import { file, localHost } from "./support.js";

async function ask({ address }, path, headers = {}) {
  const [response] = await once(get(address, { path, headers, agent: false }), "response");
  return { status: response.statusCode, body: await buffer(response) };
}

test("it serves the studio, the input with its depth, and nothing else", async (t) => {
  const host = await localHost(t, "card.png");
  assert.deepEqual((await ask(host, "/local/input")).body, readFileSync(file("card.png")));
  assert.deepEqual((await ask(host, "/local/depth")).body, readFileSync(file("card_depth.png")));
  assert.ok(!(await ask(host, "/local.json")).body.includes(folder));
  for (const path of [
    "/astronaut.jpg",
    "/local/astronaut.jpg",
    "/../face_mesh.onnx",
    "/%2e%2e/face_mesh.onnx",
    "/local/",
    `/${file("card.png")}`,
  ])
    assert.equal((await ask(host, path)).status, 404, path);
  assert.equal((await ask(host, "/local/model")).status, 502);
});

test("it answers no other site", async (t) => {
  const host = await localHost(t, "card.png");
  const linked = { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate" };
  for (const [path, headers, status] of [
    ["/local/input", { Origin: new URL(host.address).origin, "Sec-Fetch-Site": "same-origin" }, 200],
    ["/local/input", { Host: "other.example" }, 403],
    ["/local/input", { Origin: "http://other.example" }, 403],
    ["/local/input", { Origin: "http://127.0.0.1:1" }, 403],
    ["/local/input", { Origin: "null" }, 403],
    ["/local/model", { "Sec-Fetch-Site": "same-site" }, 403],
    ["/local/model", linked, 403],
    ["/", linked, 200],
  ])
    assert.equal((await ask(host, path, headers)).status, status, JSON.stringify(headers));
});

test("it says what to do without an input that it can open, a free port or a built studio", async (t) => {
  const refusal = (command, ...args) =>
    spawnSync(command, ["studio", "--no-open", ...args], { cwd: folder, encoding: "utf8", timeout: 60_000 }).stderr;
  assert.match(refusal(program, "absent.jpg"), /^oriel: absent.jpg/);
  assert.match(refusal(program, "film.mp4"), /opens a photo/);
  assert.match(refusal(program, "--port", new URL((await localHost(t)).address).port), /another --port/);
  cpSync(program, file("alone/bin/oriel"));
  assert.match(refusal(file("alone/bin/oriel")), /`make studio` builds it/);
});
