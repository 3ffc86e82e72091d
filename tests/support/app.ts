import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type AppOptions, createApp } from "../../handlers/app.ts";

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "northstar-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An app with its own store, allowed to read loopback. `call` returns the result with its HTTP `status`. */
export function testApp({ env, ...options }: AppOptions = {}) {
  const home = scratch();
  const fullEnv = { HOME: home, PI_SEARCH_STATE_DIR: home, NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32", ...env };
  const app = createApp({ env: fullEnv, cwd: home, ...options });
  onTestFinished(() => app.close());
  const call = async (commandId: string, input: unknown = {}, signal?: AbortSignal) => {
    const request = { method: "POST", body: JSON.stringify(input), signal };
    const reply = await app.request(`/${commandId.replace(".", "/")}`, request);
    return { status: reply.status, ...(await reply.json()) };
  };
  return { app, call, home, env: fullEnv };
}

export function article(title: string, body: string) {
  return `<!doctype html><html><head><title>${title}</title></head><body><nav><a href="/">Home</a></nav>
    <main><article><h1>${title}</h1>${body}</article></main></body></html>`;
}
