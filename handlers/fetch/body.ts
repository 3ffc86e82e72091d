import { defineSetting, integer } from "../../runtime/config/setting.ts";
import type { HttpReply } from "../../runtime/http/types.ts";
import type { Context } from "../command.ts";

export const MAX_TEXT_BYTES = 5_000_000;
export const MAX_BINARY_BYTES = 20 * 1024 * 1024;

export const FETCH_TIMEOUT_MS = defineSetting({
  name: "NORTHSTAR_FETCH_TIMEOUT_MS",
  description: "How long one download may take, redirects and body included.",
  schema: integer(100, 120_000, 30_000),
});

/** What was read, from the web or from a file. */
export type Body = HttpReply;

export function download(url: URL, accept: string, { http, settings }: Context): Promise<Body> {
  return http({
    url,
    headers: { accept, "accept-language": "en, *;q=0.5" },
    timeoutMs: settings.get(FETCH_TIMEOUT_MS),
    maxBytes: (headers) =>
      /^\s*text\/|json|xml/i.test(headers.get("content-type") ?? "") ? MAX_TEXT_BYTES : MAX_BINARY_BYTES,
    incomplete: "keep",
  });
}

export async function openFile(path: string, { files }: Context): Promise<Body> {
  return { ...(await files.read(path, MAX_BINARY_BYTES)), status: 200, headers: new Headers() };
}
