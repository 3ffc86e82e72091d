import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles } from "./generated.ts";

test("generated files are current (run `npm run generate`)", async () => {
  for (const [path, content] of Object.entries(await generatedFiles())) {
    expect(readFileSync(path, "utf8"), path).toBe(content);
  }
});
