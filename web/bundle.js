// Usage: node bundle.js CHECKOUT VERSION. The build runs it in a folder of its own, beside node_modules.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { buildSync } from "esbuild";

const [checkout, version] = process.argv.slice(2);
buildSync({
  entryPoints: ["oriel-view", "oriel-gaussians"].map((name) => join(checkout, `web/src/${name}.ts`)),
  external: ["./oriel-gaussians.js"],
  nodePaths: [resolve("node_modules")],
  outdir: "package",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: `/*! Oriel ${version}. MIT licence. */` },
});

const manifest = {
  name: "oriel-view",
  version,
  description: "<oriel-view>: photos, panoramas and models that are seen as through a window",
  license: "MIT",
  type: "module",
  types: "./oriel-view.d.ts",
  exports: { ".": { types: "./oriel-view.d.ts", default: "./oriel-view.js" }, "./oriel-view.css": "./oriel-view.css" },
};
writeFileSync("package/package.json", JSON.stringify(manifest, null, 2));
copyFileSync(join(checkout, "web/src/api.d.ts"), "package/oriel-view.d.ts");
copyFileSync(join(checkout, "web/src/oriel-view.css"), "package/oriel-view.css");
copyFileSync(join(checkout, "LICENSE"), "package/LICENSE");
copyFileSync("node_modules/three/LICENSE", "package/LICENSE.three");
copyFileSync(join(checkout, "docs/web.md"), "package/README.md");
writeFileSync("web_gaussians.inc", `${readFileSync("package/oriel-gaussians.js").join(",")},\n`);
writeFileSync("web_player.inc", `${readFileSync("package/oriel-view.js").join(",")},\n`);
