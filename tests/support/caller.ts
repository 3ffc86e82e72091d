import type { AppOptions } from "../../handlers/app.ts";
import { loadTool, toolNames } from "../../handlers/tools/index.ts";
import { runTool } from "../../handlers/tools/run.ts";
import { loadSettings } from "../../runtime/config/load.ts";
import { article, testApp } from "./app.ts";
import { send, sendJson, serve } from "./loopback.ts";

export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
export const FACT = "The Orla bridge is 412 metres long and carries two railway tracks.";
export const QUESTION = "How long is the Orla bridge?";

/**
 * An app with every tool on, a site whose SearXNG finds `found`, and one server that stands for every vendor.
 * `tool` calls a tool as a model does.
 */
export async function caller(
  authority: AppOptions["authority"],
  options: AppOptions = {},
  found = ["/page"],
) {
  const site = await serve(({ url }, response) => {
    const results = found.map((path) => ({ url: url.origin + path, title: "Orla bridge", content: FACT }));
    if (url.pathname === "/search") return sendJson(response, { results });
    if (url.pathname === "/picture.png") return send(response, "image/png", PNG);
    if (url.pathname === "/text") return send(response, "text/plain", url.searchParams.get("is").repeat(50));
    send(response, "text/html", article("Orla bridge", `<p>${FACT}</p>`));
  });
  const vendor = await serve((_, response) =>
    sendJson(response, { results: [], choices: [{ message: { content: "A dot." } }] }),
  );
  const made = testApp({
    ...options,
    authority,
    env: {
      PI_SEARCH_NATIVE_TOOLS: toolNames.join(),
      PI_SEARCH_WEB_BACKENDS: "searxng",
      SEARXNG_BASE_URL: site.origin,
      EXA_API_KEY: "exa-key-0123456789",
      NORTHSTAR_BASE_URL_EXA: vendor.origin,
      PI_VISION_OPENAI_COMPAT_BASE_URL: vendor.origin,
      PI_VISION_OPENAI_COMPAT_MODEL: "m",
      ...options.env,
    },
  });
  const tool = async (name: string, given: unknown) => {
    const settings = await loadSettings(made.home, made.env);
    return runTool(await loadTool(name), given, { app: made.app, settings }, {});
  };
  return { ...made, site, vendor, tool, page: `${site.origin}/page` };
}
