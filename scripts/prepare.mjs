// `npm install -g GIT_URL` prepares its temporary clone with a nested install that is global too. That leaves the
// clone with no dependencies, and replaces the half-unpacked package with a link to the clone. This mends both.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_config_global, npm_config_global_prefix = "", npm_package_name = "" } = process.env;
const lib = process.platform === "win32" ? "" : "lib";
const destination = join(npm_config_global_prefix, lib, "node_modules", npm_package_name);
const isLinkedClone =
  /git-clone/.test(process.cwd()) && existsSync(destination) && realpathSync(destination) === process.cwd();

if (isLinkedClone) {
  unlinkSync(destination);
  mkdirSync(destination);
}
if (isLinkedClone || (npm_config_global === "true" && !existsSync("node_modules"))) {
  execSync(
    "npm install --global=false --include=prod --omit=dev --no-package-lock --ignore-scripts --no-audit",
    {
      stdio: "inherit",
    },
  );
}
if (isLinkedClone) {
  cpSync("node_modules", join(destination, "node_modules"), { recursive: true, verbatimSymlinks: true });
}

// Only here, so that an ordinary build never takes a chunk from a running process.
rmSync("dist/chunks", { recursive: true, force: true });
await import("./build.mjs");
