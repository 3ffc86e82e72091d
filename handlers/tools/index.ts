import * as v from "valibot";
import { defineSetting, integer, list, type Setting } from "../../runtime/config/setting.ts";
import type { Settings } from "../../runtime/config/settings.ts";
import type { Capability } from "../command.ts";
import type { Tool } from "./tool.ts";

const TOOLS: Record<string, () => Promise<{ default: Tool }>> = {
  web_search: () => import("./web-search.ts"),
  fetch: () => import("./fetch.ts"),
};

const names = Object.keys(TOOLS);
const VALID_NAMES = `The tools are: ${names.join(", ")}`;

export const NATIVE_TOOLS = defineSetting({
  name: "PI_SEARCH_NATIVE_TOOLS",
  paths: ["tools"],
  description: `The tools that a model gets, as a comma list. None by default. ${VALID_NAMES}.`,
  schema: list(v.picklist(names, ({ received }) => `has ${received}, which is not a tool`)),
  hint: `${VALID_NAMES}. Name each once, with commas between.`,
});

export const MAX_OUTPUT_CHARS = defineSetting({
  name: "PI_SEARCH_MAX_TOOL_OUTPUT_CHARS",
  description: "The most characters that one tool result may hold.",
  schema: integer(1000, 1_000_000, 60_000),
});

export const toolSettings: readonly Setting[] = [NATIVE_TOOLS, MAX_OUTPUT_CHARS];

export function enabledTools(settings: Settings): Promise<Tool[]> {
  const loading = settings.get(NATIVE_TOOLS).flatMap((name) => TOOLS[name]?.() ?? []);
  return Promise.all(loading.map(async (module) => (await module).default));
}

export function toolCapabilities({ settings }: { settings: Settings }): Capability[] {
  const enabled = settings.get(NATIVE_TOOLS);
  return names.map((name) => ({
    name: `${name} tool`,
    available: enabled.includes(name),
    detail: enabled.includes(name) ? "offered to the model" : `add it to ${NATIVE_TOOLS.name}`,
  }));
}
