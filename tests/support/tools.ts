import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function writeFileIn(home: string, path: string, content: unknown) {
  const file = join(home, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  return file;
}

/** For a test whose home is also its working directory. */
export const writeTools = (home: string, scope: "global" | "project", content: unknown) =>
  writeFileIn(home, scope === "global" ? ".pi/agent/extensions/tools.json" : ".pi/tools.json", content);
