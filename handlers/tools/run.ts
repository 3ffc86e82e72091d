import type { Settings } from "../../runtime/config/settings.ts";
import type { Result } from "../../runtime/result.ts";
import type { App } from "../app.ts";
import { callCommand } from "../client.ts";
import type { Step } from "../command.ts";
import { loadCommand } from "../domains.ts";
import { textForModel } from "../present.ts";
import { enabledTools, MAX_OUTPUT_CHARS } from "./index.ts";
import type { Arguments, Tool } from "./tool.ts";

/** The share of a result left for content once headers, warnings and next steps have theirs. */
const CONTENT_SHARE = 0.85;

export interface ToolOutput {
  text: string;
  result: Result;
}

export async function runTool(
  tool: Tool,
  given: Arguments,
  { app, settings }: { app: App; settings: Settings },
  options: Parameters<typeof callCommand>[3],
): Promise<ToolOutput> {
  const maxChars = settings.get(MAX_OUTPUT_CHARS);
  const { commandId, input } = tool.toCall(given, maxChars * CONTENT_SHARE);
  const result = await callCommand(app, commandId, input, options);
  const command = await loadCommand(commandId);
  const steps = result.data === undefined ? [] : (command?.nextSteps?.(result.data) ?? []);
  const tools = await enabledTools(settings);
  const guidance = steps.flatMap((step) => asToolCall(step, tools));
  return { text: textForModel(result, command, guidance, maxChars), result };
}

function asToolCall({ label, commandId, input }: Step, tools: Tool[]): string[] {
  const tool = tools.find(({ commands }) => commands.includes(commandId));
  return tool ? [`${label}: ${tool.name} ${JSON.stringify(input)}`] : [];
}
