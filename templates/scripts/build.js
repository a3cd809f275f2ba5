// Builds ../static. The library is built only on request, since the versions of Vega's own
// dependencies float. The other bundles depend on nothing but this folder and the pinned esbuild.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
const COMMON = { absWorkingDir: process.cwd(), bundle: true };
const OWN = {
  ...COMMON,
  entryPoints: ["report.js", "panel.js", "ticks.js", "upload.js"],
  outdir: "../static",
  format: "esm",
  packages: "external",
  banner: { js: "// Built from validann_nb's templates/scripts by `npm run build`. Do not edit." },
};

async function check() {
  const { outputFiles } = await build({ ...OWN, write: false });
  for (const { path, text } of outputFiles) {
    if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
    console.error(`${path} is stale: run \`npm run build\` in templates/scripts.`);
    process.exitCode = 1;
  }
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").trim() : "";
  return `${name} ${version} (${license})\n\n${text}\n`;
}

async function library() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: ["library/index.js"],
    outfile: "../static/vega.js",
    minify: true,
    format: "iife",
    globalName: "chartLibrary",
    legalComments: "none",
    banner: {
      js: "/* Vega and Vega-Lite (BSD-3-Clause, University of Washington Interactive Data Lab) with D3 (ISC, Mike Bostock). Full notices: LICENSES.txt in validann_nb's templates/static. */",
    },
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map(noticeOf);
  writeFileSync("../static/LICENSES.txt", notices.join(`\n${"-".repeat(78)}\n\n`));
}

const task = { own: () => build(OWN), check, library }[process.argv[2] ?? "own"];
if (!task) throw new Error("Usage: node build.js [check | library]");
await task();
