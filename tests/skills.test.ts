import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DefaultResourceLoader } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { parseArguments } from "../cli/arguments.ts";
import { fieldsOf } from "../cli/fields.ts";
import { route } from "../cli/route.ts";
import { commandIds, requireCommand } from "../handlers/domains.ts";
import { parseInput } from "../handlers/input.ts";
import { start } from "./support/cli.ts";
import { testPi } from "./support/pi.ts";

const SKILLS = ["SKILL.md", ...globSync("skills/*/SKILL.md")];
const read = (path) => readFileSync(path, "utf8");

/** Each example's command and arguments, with the words split by a real shell. */
function examplesOf(path) {
  return [...read(path).matchAll(/^northstar (.*)$/gm)].map(([line, words]) => {
    const argv = execFileSync("sh", ["-c", `printf '%s\\0' ${words}`], { encoding: "utf8" });
    return { line, ...route(argv.split("\0").slice(0, -1)) };
  });
}

test.each(SKILLS)("%s has only valid examples and real flags", async (path) => {
  const known = ["agent", "json", "help", "response-id"];
  const examples = examplesOf(path);
  expect(examples).not.toEqual([]);
  for (const { line, commandId, rest } of examples) {
    const command = await requireCommand(commandId);
    expect(() => parseInput(command.input, parseArguments(rest, fieldsOf(command))), line).not.toThrow();
    known.push(...fieldsOf(command).map(({ flag }) => flag));
  }
  for (const [, flag] of read(path).matchAll(/--(?:no-)?([a-z][a-z-]*)/g)) expect(known).toContain(flag);
});

test("every command is in a skill that the router names (write skills/DOMAIN/SKILL.md, then generate)", () => {
  const routed = read("SKILL.md").match(/skills\/[\w-]+\/SKILL\.md/g);
  const shown = routed.flatMap(examplesOf).map(({ commandId }) => commandId);
  expect(commandIds.filter((id) => !shown.includes(id))).toEqual([]);
});

test("Pi loads every skill with no warning, and advertises only the router, which leads to the CLI", async () => {
  const { pi, model, cwd, agentDir, env } = await testPi([]);
  await pi("install", resolve("."));
  const loader = new DefaultResourceLoader({ cwd, agentDir, noExtensions: true });
  await loader.reload();
  const { skills, diagnostics } = loader.getSkills();
  expect(diagnostics).toEqual([]);
  expect(skills.map(({ filePath }) => filePath)).toEqual(
    expect.arrayContaining(SKILLS.map((path) => resolve(path))),
  );

  const run = await pi("--offline", "--no-session", "--model", "mock/m", "-p", "go");
  expect(run.stderr).toBe("");
  const advertised = model.bodies()[0].messages[0].content.match(/<skill>.*?<\/skill>/gs);
  expect(advertised).toHaveLength(1);
  const [, description, location] = advertised[0].match(
    /<description>(.*)<\/description>.*<location>(.*)<\/location>/s,
  );
  expect(description.length).toBeLessThan(200);
  const cli = read(location)
    .match(/`node (DIR\S+)`/)[1]
    .replace("DIR", dirname(location));
  expect((await start([process.execPath, cli, "version"], { cwd, env })).code).toBe(0);
});
