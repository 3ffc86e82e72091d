import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { scratch } from "./app.ts";

export const RUNTIMES = {
  node: [process.execPath],
  deno: [resolve("node_modules/.bin/deno"), "run", "-A"],
};

export function start([program, ...args]: string[], options: { cwd?: string; env?: object } = {}) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = new Promise((done, fail) => child.on("close", done).on("error", fail));
  const finished = Promise.all([exited, text(child.stdout), text(child.stderr)]);
  return Object.assign(
    finished.then(([code, stdout, stderr]) => ({ code, stdout, stderr })),
    { child },
  );
}

/** An environment with a fresh home, in which a developer's own `.env` is not read. */
export function isolatedEnv(extra: Record<string, string | undefined> = {}) {
  const home = scratch();
  writeFileSync(join(home, "empty.env"), "");
  return {
    PATH: process.env.PATH,
    HOME: home,
    NODE_OPTIONS: `--import ${new URL("loopback-only.mjs", import.meta.url)}`,
    DENO_NO_UPDATE_CHECK: "1",
    PI_SEARCH_ENV_PATH: join(home, "empty.env"),
    NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32",
    ...extra,
  };
}

/** The built CLI. Each run is a new process on the same store. */
export function testCli(extraEnv = {}, runtime: keyof typeof RUNTIMES = "node") {
  const env = isolatedEnv(extraEnv);
  const run = (...args: string[]) =>
    start([...RUNTIMES[runtime], resolve("dist/cli.js"), ...args], { env, cwd: env.HOME });
  const json = async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout);
  return { run, json, env, home: env.HOME };
}
