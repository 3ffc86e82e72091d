import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { scratch, testApp } from "./app.ts";

/** A display, session bus and window manager of the test's own, with one zenity window on them. */
export async function testWindow(zenityArgs: string[], appOptions = {}) {
  const env = { PATH: process.env.PATH, HOME: scratch(), PI_SEARCH_DESKTOP_AUTOMATION: "1" };
  const launch = (program: string, ...args: string[]) => {
    const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "ignore"] });
    onTestFinished(() => void child.kill());
    return child;
  };
  const firstLine = async ({ stdout }) => String(await once(stdout, "data")).trim();
  env.XDG_RUNTIME_DIR = env.HOME;
  env.DISPLAY = `:${await firstLine(launch("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"))}`;
  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(launch("dbus-daemon", "--session", "--print-address"));
  await firstLine(launch("openbox", "--startup", "echo ready"));
  const zenity = launch("zenity", "--title=Test window", ...zenityArgs);

  const { call, ...app } = testApp({ env, ...appOptions });
  const window = await vi.waitFor(
    async () => {
      const listed = await call("desktop.list_windows", { pid: zenity.pid });
      if (!listed.data?.windows.length) throw new Error(JSON.stringify(listed));
      return { pid: zenity.pid, windowId: listed.data.windows[0].windowId };
    },
    { timeout: 30_000, interval: 200 },
  );
  const run = (verb: string, input = {}, signal?: AbortSignal) =>
    call(`desktop.${verb}`, { ...window, ...input }, signal);
  await run("wait", { role: "button" });
  const observe = async (input = {}) => (await run("observe_window", input)).data;
  const act = async (verb: string, input: object) =>
    run(verb, { stateId: (await observe({ includeScreenshot: "x" in input })).stateId, ...input });
  return { ...app, call, run, observe, act, window, zenity, printed: text(zenity.stdout) };
}
