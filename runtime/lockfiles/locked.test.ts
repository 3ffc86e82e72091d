import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../tests/support/app.ts";
import { lockedVersion } from "./locked.ts";

function project(file: string, text: string) {
  const root = scratch();
  writeFileSync(join(root, file), text);
  writeFileSync(join(root, "package.json"), '{"dependencies":{"lib":"^1"}}');
  mkdirSync(join(root, "src"));
  return join(root, "src");
}

const crate = (version: string) => `[[package]]\nname="lib"\nversion="${version}"\nsource="r"\n`;

test.each([
  ["package-lock.json", '{"dependencies":{"lib":{"version":"1.2.3"}}}'],
  [
    "package-lock.json",
    '{"packages":{"node_modules/a/node_modules/lib":{"version":"2.0.0"},"node_modules/lib":{"version":"1.2.3"}}}',
  ],
  [
    "pnpm-lock.yaml",
    "importers:\n  .:\n    dependencies:\n      lib:\n        version: 1.2.3(a@1.0.0)\npackages:\n  lib@2.0.0: {}\n",
  ],
  ["yarn.lock", 'lib@^2:\n  version "2.0.0"\n\n"lib@1.x", lib@^1:\n  version "1.2.3"\n'],
  [
    "yarn.lock",
    '__metadata:\n  version: 8\n"lib@npm:^2":\n  version: 2.0.0\n"lib@npm:^1":\n  version: 1.2.3\n',
  ],
  ["bun.lock", '{"packages":{"a/lib":["lib@2.0.0",""],"lib":["lib@1.2.3","",{}],},}'],
  ["deno.lock", '{"specifiers":{"npm:lib@1":"1.2.3_a@1.0.0"},"npm":{"lib@2.0.0":{}}}'],
  ["Cargo.lock", `[[package]]\nname="app"\ndependencies=["lib 1.2.3"]\n${crate("2.0.0")}${crate("1.2.3")}`],
  ["uv.lock", crate("1.2.3")],
  ["poetry.lock", crate("1.2.3")],
  ["requirements.txt", "Lib[extra]==1.2.3 ; os_name\n# lib==9\n"],
  ["go.mod", "require (\n\tgithub.com/a/lib v1.2.3\n\tgithub.com/a/lib/v2 v2.0.0 // indirect\n)\n"],
  ["Gemfile.lock", "GEM\n  specs:\n    a (1.0)\n      lib (>= 2)\n    lib (1.2.3-x86_64-linux)\n"],
  ["composer.lock", '{"packages":[{"name":"a/lib","version":"v1.2.3"}]}'],
])("%s gives the direct version, with a BOM and CRLF too (%#)", async (file, text) => {
  for (const form of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    expect(await lockedVersion(["lib", "a/lib"], project(file, form), "model")).toEqual({
      version: "1.2.3",
      file,
    });
  }
});

test("a remote caller learns nothing, and a broken file is named", async () => {
  const cwd = project("package-lock.json", "<<<<<<< HEAD");
  expect(await lockedVersion(["lib"], cwd, "remote")).toBeUndefined();
  await expect(lockedVersion(["lib"], cwd, "operator")).rejects.toThrow("project's package-lock.json");
});

test("an oversized lockfile is refused unread", async () => {
  const cwd = project("package-lock.json", " ".repeat(20_000_001));
  await expect(lockedVersion(["lib"], cwd, "operator")).rejects.toMatchObject({ code: "too_large" });
});
