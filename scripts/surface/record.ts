import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { breaks } from "./breaks.ts";
import { describeSurface } from "./describe.ts";

const FILE = "tests/released/surface.generated.json";

const surface = await describeSurface();
const broken = breaks(existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : {}, surface);
if (broken.length > 0)
  throw new Error(`Not recorded, because it breaks what was released:\n${broken.join("\n")}`);
const lines = Object.entries(surface).map(
  ([name, value]) => `${JSON.stringify(name)}: ${JSON.stringify(value)}`,
);
writeFileSync(FILE, `{\n${lines.join(",\n")}\n}\n`);
