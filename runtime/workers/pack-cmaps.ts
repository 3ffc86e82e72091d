// Writes cmaps.generated.json, which spares every install the rest of pdfjs-dist.
// Usage: npm pack pdfjs-dist && tar xzf pdfjs-dist-*.tgz && node runtime/workers/pack-cmaps.ts package/cmaps
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];
if (!folder) throw new Error("Name the cmaps folder of an unpacked pdfjs-dist.");

const names = readdirSync(folder).filter((name) => name.endsWith(".bcmap"));
const packed = {
  licence: readFileSync(join(folder, "LICENSE"), "utf8"),
  files: Object.fromEntries(names.sort().map((name) => [name, readFileSync(join(folder, name), "base64")])),
};
writeFileSync(new URL("cmaps.generated.json", import.meta.url), `${JSON.stringify(packed, null, 1)}\n`);
