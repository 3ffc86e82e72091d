import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { App } from "../handlers/app.ts";
import { enabledTools } from "../handlers/tools/index.ts";
import type { Arguments, Tool } from "../handlers/tools/tool.ts";
import { loadSettings } from "../runtime/config/load.ts";
import type { Settings } from "../runtime/config/settings.ts";
import { Failure } from "../runtime/failure.ts";
import { fromRegistry } from "../runtime/model.ts";

/** Registers the tools that the operator named. The engine itself loads on the first call. */
export default async function northstar(pi: ExtensionAPI): Promise<void> {
  const { settings, tools } = await configure();
  let app: Promise<App> | undefined;

  for (const tool of tools) {
    const { name, label, description, promptSnippet, parameters: properties, required = [] } = tool;
    pi.registerTool({
      name,
      label,
      description,
      promptSnippet,
      parameters: { type: "object", properties, required },
      async execute(_id, given, signal, onUpdate, { cwd, model: active, modelRegistry }) {
        app ??= import("../handlers/app.ts").then(({ createApp }) => createApp({ authority: "model", cwd }));
        const { runTool } = await import("../handlers/tools/run.ts");
        const onProgress = (text: string): void =>
          onUpdate?.({ content: [{ type: "text", text }], details: {} });
        const engine = { app: await app, settings };
        const { text, result } = await runTool(tool, given as Arguments, engine, {
          signal,
          onProgress,
          model: active && fromRegistry(modelRegistry, active),
        });
        return { content: [{ type: "text", text }], details: result, isError: result.error !== undefined };
      },
    });
  }

  pi.on("session_shutdown", async () => {
    const closing = app;
    app = undefined;
    await (await closing)?.close();
  });
}

async function configure(): Promise<{ settings: Settings; tools: Tool[] }> {
  try {
    const settings = await loadSettings(process.cwd());
    return { settings, tools: await enabledTools(settings) };
  } catch (error) {
    // Pi shows only the message.
    const { message, hint = "" } = Failure.from(error);
    throw new Error(`Northstar: ${message} ${hint}`);
  }
}
