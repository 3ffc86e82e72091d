import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { CompanionFolder } from "../../runtime/browser/companion/folder.ts";
import { latestGrant } from "../../runtime/browser/companion/index.ts";
import { requireBrowser } from "../../runtime/browser/find.ts";
import { loadSettings } from "../../runtime/config/load.ts";
import { scratch } from "./app.ts";
import { serve } from "./loopback.ts";

export async function freePort() {
  const { origin, stop } = await serve(() => {});
  await stop();
  return Number(new URL(origin).port);
}

/** Chromium with the extension in `folder`, and with no way to any name but localhost. */
export async function usersBrowser(folder: string) {
  const home = scratch();
  const flags = [
    ...["--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--no-proxy-server"],
    ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...[`--user-data-dir=${home}`, `--load-extension=${folder}`, "about:blank"],
  ];
  const env = { PATH: process.env.PATH, HOME: home };
  const child = spawn(requireBrowser(await loadSettings(home, env)), flags, { env, detached: true });
  child.stderr.resume();
  const closed = once(child, "close");
  let isRunning = true;
  const quit = async () => {
    if (isRunning) process.kill(-child.pid, "SIGKILL");
    isRunning = false;
    await closed;
  };
  onTestFinished(quit);
  return { quit };
}

export async function installed(extraEnv = {}) {
  const home = scratch();
  const port = await freePort();
  const env = { HOME: home, NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32", NORTHSTAR_CHROME_BRIDGE_PORT: `${port}` };
  const settingsWith = (more) => loadSettings(home, { ...env, ...extraEnv, ...more });
  const settings = await settingsWith({});
  const folder = new CompanionFolder(home, "chromium");
  await folder.install(settings);
  onTestFinished(() => latestGrant()?.end("the test ended"));
  return { folder, settings, settingsWith, port };
}
