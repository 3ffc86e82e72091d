import { article } from "./app.ts";
import { send, sendJson, serve } from "./loopback.ts";

export const GUIDE = article(
  "Backup guide",
  `<pre><code class="language-js">await backup(db, "copy.db");</code></pre>${Array.from(
    { length: 60 },
    (_, step) =>
      `<p>Step ${step} of the backup copies more pages of the database, and then it checks them.</p>`,
  ).join("")}`,
);

/** A one-page web on loopback, with a SearXNG instance that finds that page. */
export async function smallWeb() {
  const site = await serve(({ url }, response) => {
    if (url.pathname !== "/search") return send(response, "text/html", GUIDE);
    sendJson(response, {
      results: [{ url: `${url.origin}/guide`, title: "Backup guide", content: "How to back up" }],
    });
  });
  const env = { SEARXNG_BASE_URL: site.origin, PI_SEARCH_WEB_BACKENDS: "searxng" };
  return { ...site, env, guideUrl: `${site.origin}/guide` };
}
