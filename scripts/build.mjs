// Plain JavaScript, because a git install runs this under whichever Node the user's npm uses.
import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const workers = readdirSync("runtime/workers")
  .filter((file) => file.endsWith(".worker.ts"))
  .map((file) => ({ in: `runtime/workers/${file}`, out: file.replace(/\.ts$/, "") }));

/** V8 reads JSON several times faster than the same data as a literal. */
const jsonAsText = {
  name: "json-as-text",
  /** @param {import("esbuild").PluginBuild} bundler */
  setup(bundler) {
    bundler.onLoad({ filter: /\.generated\.json$/ }, ({ path }) => ({
      contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, "utf8"))})`,
    }));
  },
};

await build({
  entryPoints: [
    { in: "cli/main.ts", out: "cli" },
    { in: "cli/servers/deno-serve.ts", out: "serve" },
    { in: "index.ts", out: "index" },
    { in: "pi/extension.ts", out: "pi" },
    ...workers,
  ],
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  format: "esm",
  platform: "node",
  target: "node24",
  mainFields: ["module", "main"],
  external: ["@earendil-works/*", "unpdf"],
  // Bundled CommonJS dependencies require Node's own modules.
  banner: { js: "const require=process.getBuiltinModule;" },
  plugins: [jsonAsText],
  // Its entry for Node loads a fetch polyfill and node:https.
  alias: { ofetch: "./node_modules/ofetch/dist/index.mjs" },
  logLevel: "warning",
});
