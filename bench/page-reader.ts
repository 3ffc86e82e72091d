import type { ReadDocuments } from "../handlers/shared/document.ts";
import { createApp } from "../index.ts";
import { scratchFolder } from "./measure.ts";

export interface PageReader {
  /** The first part of a page's Markdown, as one call returns it. */
  start(url: string, html: string | Uint8Array<ArrayBuffer>): Promise<ReadDocuments>;
  /** All of a page's Markdown. */
  whole(url: string, html: string, full: boolean): Promise<string>;
  close(): Promise<void>;
}

/** Reads given HTML through `POST /fetch/read`, storage included, with no network. */
export function pageReader(): PageReader {
  let served: string | Uint8Array<ArrayBuffer> = "";
  const app = createApp({
    env: { PI_SEARCH_STATE_DIR: scratchFolder() },
    fetch: async () => new Response(served, { headers: { "content-type": "text/html; charset=utf-8" } }),
  });

  async function post(input: object): Promise<ReadDocuments> {
    const response = await app.request("/fetch/read", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(input),
    });
    const result = (await response.json()) as { data?: ReadDocuments };
    if (!result.data) throw new Error(`The read failed: ${JSON.stringify(result)}`);
    return result.data;
  }

  function start(url: string, html: typeof served, full = false): Promise<ReadDocuments> {
    served = html;
    return post({ url, full, fresh: true });
  }

  async function whole(url: string, html: string, full: boolean): Promise<string> {
    const { responseId, documents } = await start(url, html, full);
    let [part] = documents;
    let markdown = part?.content ?? "";
    while (part?.nextOffset !== undefined) {
      [part] = (await post({ responseId, offset: part.nextOffset })).documents;
      markdown += part?.content ?? "";
    }
    return markdown;
  }

  return { start, whole, close: () => app.close() };
}
