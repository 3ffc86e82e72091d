import { Failure } from "../failure.ts";
import { isJsonObject, parseJsonFile } from "./json-file.ts";
import { type Entry, type Layer, layerOf } from "./settings.ts";

const MAPPED_FIELDS = new Set([
  "brave.apiKey",
  "exa.apiKey",
  "tavily.apiKey",
  "youtube.apiKey",
  "github.token",
  "reddit.clientId",
  "reddit.clientSecret",
  "reddit.userAgent",
  "searxng.baseUrl",
  "ollamaSearch.baseUrl",
  "ollamaSearch.apiKey",
  "browser.executablePath",
  "browser.cdpEndpoint",
]);

/** The file at `SEARCH_MCP_CONFIG_PATH`: each known field fills the same words in upper snake case. */
export function parseMapping(file: string, text: string): Layer {
  const fields = Object.entries(parseJsonFile(file, text)).flatMap(([group, members]): [string, unknown][] =>
    isJsonObject(members)
      ? Object.entries(members).map(([key, value]) => [`${group}.${key}`, value])
      : [[group, members]],
  );
  const entries = fields
    .filter(([field, value]) => MAPPED_FIELDS.has(field) && value !== null)
    .map(([field, value]): Entry => {
      const source = `${field} in ${file}`;
      if (typeof value !== "string") {
        throw new Failure("invalid_setting", `${source} must be text.`, { hint: "Put it in double quotes." });
      }
      return { name: field.replace(/\.|(?=[A-Z])/g, "_").toUpperCase(), value, source };
    });
  const ignored = fields.map(([field]) => field).filter((field) => !MAPPED_FIELDS.has(field));
  return layerOf(entries, { file, ignored });
}
