// Bundles the chart library as one script that defines `chartLibrary`, and gathers its licences.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const contents = `
  import { View, parse } from "vega";
  export const vega = { View, parse };
  export { compile } from "vega-lite";
  export { expressionInterpreter } from "vega-interpreter";
  export { Handler as Tooltip } from "vega-tooltip";
`;

const { metafile } = await build({
  stdin: { contents, resolveDir: "." },
  outfile: "../static/vega.js",
  bundle: true,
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
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").trim() : "";
  return `${name} ${version} (${license})\n\n${text}\n`;
});
writeFileSync("../static/LICENSES.txt", notices.join(`\n${"-".repeat(78)}\n\n`));
