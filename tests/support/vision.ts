import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { callCommand } from "../../handlers/client.ts";
import { scratch, testApp } from "./app.ts";
import { send, sendJson, serve } from "./loopback.ts";
import { buildPdf, draw } from "./pdf.ts";
import { isInstalled } from "./programs.ts";

export const completion = (content: string) => ({
  choices: [{ message: { content }, finish_reason: "stop" }],
});
export const generation = (text: string) => ({
  candidates: [{ content: { parts: [{ text }] }, finishReason: "STOP" }],
});

/** Empty without pdftoppm, so that files which draw as they load can still be skipped. */
const drawn = (text: string, ...format: string[]) =>
  !isInstalled("pdftoppm")
    ? Buffer.alloc(0)
    : execFileSync("pdftoppm", ["-r", "144", "-W", "1224", "-H", "304", ...format, "-"], {
        input: buildPdf([draw(text, 72, 100, "plain", 20)]),
      });

export const pngOf = (text: string) => drawn(text, "-png");

/** A page for `buildPdf` that shows `text` only as pixels. */
export function scanOf(text: string) {
  const pixels = drawn(text, "-gray").subarray(-1224 * 304);
  return `q 612 0 0 152 0 640 cm BI /W 1224 /H 304 /BPC 8 /CS /G /F /AHx ID ${pixels.toString("hex")}> EI Q\n`;
}

/** A PATH that holds only these real programs. */
export function pathWith(...programs: string[]) {
  const folder = scratch();
  for (const name of programs)
    symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), join(folder, name));
  return folder;
}

export const seeing = { name: "test/sees", takesImages: true, complete: async () => "" };

/** A site with `files`, both destinations, and the settings for each switch. Gemini has its key, but no opt-in. */
export async function visionWorld(files: Record<string, Uint8Array>) {
  const site = await serve(({ url }, response) =>
    send(response, "application/octet-stream", files[url.pathname.slice(1)]),
  );
  const endpoint = await serve((_, response) =>
    sendJson(response, completion("A zebra, says the endpoint.")),
  );
  const gemini = await serve((_, response) => sendJson(response, generation("A zebra, says Gemini.")));
  const base = {
    NORTHSTAR_BASE_URL_GEMINI: gemini.origin,
    GEMINI_API_KEY: "gemini-key",
    OPENAI_API_KEY: "sk-search-only",
  };
  const on = {
    endpoint: {
      PI_VISION_OPENAI_COMPAT_BASE_URL: `${endpoint.origin}/v1`,
      PI_VISION_OPENAI_COMPAT_MODEL: "llava",
    },
    gemini: { PI_VISION_GEMINI_ENABLED: "1" },
    describe: { PI_VISION_FETCH_DESCRIBE: "1" },
    cloud: { PI_VISION_PDF_CLOUD_RENDER: "1" },
    github: { PI_VISION_PRIVATE_GITHUB_TRANSFER: "1" },
  };
  const read = (input: object, env = {}, hooks = {}) =>
    callCommand(testApp({ env: { ...base, ...env } }).app, "fetch.read", input, hooks);
  /** The requests that each destination has had since the last count. */
  const sent = () => [endpoint, gemini].map(({ requests }) => requests.splice(0).length);
  return { site, endpoint, gemini, base, on, read, sent };
}
