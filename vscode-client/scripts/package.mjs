// Bundle the extension with the server's wheel, and write waypost.vsix at the repository's root.

import { copyFile, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import process from "node:process";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

process.chdir(resolve(import.meta.dirname, ".."));
const { version } = JSON.parse(await readFile("package.json", "utf8"));
const wheel = `waypost-${version}-py3-none-any.whl`;

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
await copyFile(join("..", "dist", wheel), join("dist", wheel)).catch(() => {
  process.stderr.write(`No dist/${wheel}. Run \`make vsix\` at the repository's root.\n`);
  process.exit(1);
});

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  minify: true,
  metafile: true,
});
await writeFile("dist/NOTICES.txt", await notices(Object.keys(metafile.inputs)));

await createVSIX({
  packagePath: resolve("..", "waypost.vsix"),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

/** The licences of the libraries in the bundle, which ask to travel with their code. */
async function notices(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map(async (folder) => {
    const licence = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} is bundled, but has no licence file.`);
    const name = folder.split("node_modules/").at(-1);
    return `=== ${name} ===\n\n${await readFile(join(folder, licence), "utf8")}`;
  });
  return (await Promise.all(texts)).join("\n\n");
}
