import type { AppOptions } from "../../handlers/app.ts";
import { testApp } from "./app.ts";
import { send, serve } from "./loopback.ts";

/** An app, and a site whose `pages` (Markdown by path) the test may change. */
export async function markdownSite(pages: Record<string, string | Uint8Array>, options: AppOptions = {}) {
  const site = await serve(({ url }, response) => {
    const page = pages[url.pathname];
    const body = typeof page === "string" ? page.replaceAll("ORIGIN", url.origin) : page;
    send(
      response,
      url.pathname === "/search" ? "application/json" : "text/markdown",
      body ?? "",
      page ? 200 : 404,
    );
  });
  const env = { SEARXNG_BASE_URL: site.origin, PI_SEARCH_WEB_BACKENDS: "searxng", ...options.env };
  return { ...site, ...testApp({ ...options, env }), pages };
}

/** A model that gives `replies` in turn, the last one for ever, and keeps its prompts. */
export function cannedModel(...replies: unknown[]) {
  const prompts: string[] = [];
  async function complete({ prompt }) {
    const next = replies[Math.min(prompts.push(prompt), replies.length) - 1];
    const reply = typeof next === "function" ? next(prompt) : next;
    return typeof reply === "string" ? reply : JSON.stringify(reply);
  }
  return { name: "test/m", complete, prompts };
}
