// Usage: node bundle.js BUILT OUTPUT
// Makes the studio's folder from its sources, and from the modules and the sample in BUILT.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";

import { build } from "esbuild";

const [built, output] = process.argv.slice(2).map((folder) => resolve(folder));
const own = (path) => join(import.meta.dirname, path);
const inPackage = (path) => own(join("node_modules", path));
const common = { outdir: output, minify: true, format: "esm", target: "es2022", logLevel: "error" };

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });

await build({
  ...common,
  entryPoints: { studio: own("src/main.tsx"), worker: own("src/engine/worker.ts") },
  bundle: true,
  splitting: true,
});
await build({ ...common, entryPoints: ["engine.js", "engine-threads.js"].map((name) => join(built, "bin", name)) });
for (const name of ["bin/engine.wasm", "bin/engine-threads.wasm", "sample.webp", "sample_depth.png"])
  copyFileSync(join(built, name), join(output, basename(name)));
for (const name of ["index.html", "icon.svg"]) copyFileSync(own(join("src", name)), join(output, name));

// Every visit keeps these for working offline. A change to any of them changes the service worker.
const shell = readdirSync(output).sort();
const version = shell.reduce((hash, name) => hash.update(readFileSync(join(output, name))), createHash("sha256"));
await build({
  ...common,
  entryPoints: [own("src/offline.ts")],
  format: "iife",
  define: { SHELL: JSON.stringify(shell), VERSION: JSON.stringify(version.digest("hex").slice(0, 12)) },
});

// These are loaded only when a photo needs them. libheif stays a file of its own, as its licence asks.
const onDemand = {
  "onnxruntime.js": "onnxruntime-web/dist/ort.wasm.bundle.min.mjs",
  "onnxruntime.wasm": "onnxruntime-web/dist/ort-wasm-simd-threaded.wasm",
  "libheif.js": "libheif-js/libheif-wasm/libheif-bundle.mjs",
};
for (const [name, path] of Object.entries(onDemand)) copyFileSync(inPackage(path), join(output, name));

// `oriel studio` answers for this file itself.
writeFileSync(join(output, "local.json"), "{}\n");

const { dependencies } = JSON.parse(readFileSync(own("package.json"), "utf8"));
const shipped = [...Object.keys(dependencies).filter((name) => name !== "esbuild"), "@preact/signals-core", "iobuffer"];
const notices = shipped.map((name) => {
  const { version, license, repository } = JSON.parse(readFileSync(inPackage(join(name, "package.json")), "utf8"));
  const texts = ["LICENSE", "libheif-wasm/LICENSE"].map((file) => inPackage(join(name, file))).filter(existsSync);
  const heading = `${name} ${version}, under ${license}. Its source is at ${repository.url ?? repository}`;
  return [heading, ...texts.map((file) => readFileSync(file, "utf8"))].join("\n\n");
});
const engine =
  "The engine also holds glm and toml++ (MIT), Highway (Apache-2.0), and Emscripten's runtime with musl (MIT) " +
  "and libc++ (Apache-2.0 with LLVM exceptions).";
const licences = [`Oriel\n\n${readFileSync(own("../../LICENSE"), "utf8")}\n${engine}`, ...notices];
writeFileSync(join(output, "licences.txt"), licences.join(`\n\n${"-".repeat(80)}\n\n`));
