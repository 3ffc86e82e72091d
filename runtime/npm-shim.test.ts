import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../tests/support/app.ts";
import { scriptOfShim } from "./npm-shim.ts";

/** The lines of npm's shim that name the interpreter and the script. */
const shimFor = (interpreter: string) =>
  [
    `IF EXIST "%dp0%\\${interpreter}.exe" (`,
    `  SET "_prog=${interpreter}"`,
    String.raw`title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\@a\my cli\main.js" %*`,
  ].join("\r\n");

test("only a shim for Node gives its script", () => {
  const folder = scratch();
  const scripts = ["node", "python"].map((interpreter) => {
    writeFileSync(join(folder, "tool.cmd"), shimFor(interpreter));
    return scriptOfShim(join(folder, "tool.cmd"));
  });
  expect(scripts).toEqual([join(folder, "node_modules/@a/my cli/main.js"), undefined]);
});
