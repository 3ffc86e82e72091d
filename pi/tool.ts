import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { normalise, subjectOf } from "../handlers/tools/arguments.ts";
import { type Arguments, schemaOf, type Tool } from "../handlers/tools/tool.ts";
import { loadSettings } from "../runtime/config/load.ts";
import { hooksOf } from "./hooks.ts";
import type { Host } from "./host.ts";
import { renderCall, renderResult } from "./tool-view.ts";

/** One of our tools in Pi's terms. */
export function defineTool(tool: Tool, host: Host): ToolDefinition {
  const { name, label, description, promptSnippet, promptGuidelines = [] } = tool;
  return {
    name,
    label,
    description,
    promptSnippet,
    promptGuidelines: [...promptGuidelines],
    parameters: schemaOf(tool),
    prepareArguments: (given) => normalise(tool, given),
    renderCall: (given, theme) => renderCall(label, subjectOf(normalise(tool, given)), theme),
    renderResult,

    async execute(callId, given, signal, onUpdate, pi) {
      const subject = subjectOf(given as Arguments);
      host.record({ callId, tool: name, text: subject });
      const [app, settings, { runTool }] = await Promise.all([
        host.app("model", pi.cwd),
        loadSettings(pi.cwd),
        import("../handlers/tools/run.ts"),
      ]);
      const onProgress = (text: string): void => {
        host.record({ callId, tool: name, text });
        onUpdate?.({ content: [{ type: "text", text }], details: undefined });
      };
      const options = { ...hooksOf(pi, host), signal, onProgress };
      const { text, images, result } = await runTool(tool, given, { app, settings }, options);
      const { outcome, attempts, error } = result;
      host.record({ callId, tool: name, text: subject, result: { outcome, attempts, error } });
      return {
        content: [{ type: "text", text }, ...images.map((image) => ({ type: "image" as const, ...image }))],
        details: result,
        isError: error !== undefined,
      };
    },
  };
}
