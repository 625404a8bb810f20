// A web developer's site, with the npm package and some scenes.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";

import { card, exportOf, folder, playerPackage, program } from "./support.js";

const types = { "": "text/html", ".js": "text/javascript", ".css": "text/css", ".png": "image/png", ".wasm": "application/wasm" };
const shelves = [playerPackage, folder, join(program, "../../share/oriel")];

/** They outlive every page, which would log a download that is cut off. */
const servers = [];
after(() => servers.forEach((server) => server.close().closeAllConnections()));

export const withPlayer = `<script type="module" src="oriel-view.js"></script>`;

export function cardGlb() {
  return readFileSync(exportOf(".glb", ...card));
}

/**
 * Serves `body`. `files` may change meanwhile: each is a file's bytes, a status to fail with, or a
 * function that is given the response. Any other name is the package's, an input's or the tracker's.
 */
export async function site(body, files = {}, headers = {}) {
  files["card.glb"] ??= cardGlb();
  files["favicon.ico"] = "";
  files[""] = `<!doctype html><meta name="viewport" content="width=device-width">${body}`;
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url.slice(1));
    const name = url.slice(1).split("?")[0];
    const shelved = shelves.map((shelf) => join(shelf, name)).find(existsSync);
    const file = files[name] ?? (shelved ? readFileSync(shelved) : 404);
    response.writeHead(typeof file === "number" ? file : 200, { "content-type": types[extname(name)] ?? "application/octet-stream", ...headers });
    if (typeof file === "function") file(response);
    else response.end(typeof file === "number" ? "" : file);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  servers.push(server);
  return { address: `http://127.0.0.1:${server.address().port}/`, files, asked };
}

/** A file of which only the first `count` bytes come until `release` is called. */
export function held(bytes, count = 0) {
  const { promise, resolve } = Promise.withResolvers();
  const file = (response) => {
    response.write(bytes.subarray(0, count));
    promise.then(() => response.end(bytes.subarray(count)));
  };
  return Object.assign(file, { release: resolve });
}
