import { tmpdir } from "node:os";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema, ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Settings } from "../config/settings.ts";
import { Failure, messageOf } from "../failure.ts";
import { version } from "../package.ts";
import { DISPLAY_VARIABLES, minimalEnvironment } from "../programs.ts";
import { CUA_DRIVER } from "./program.ts";

const TARGET = ["pid", "window_id", "element_token", "delivery_mode"];

/** The driver's tools that Northstar calls, each with the parameters that it sends. */
const NEEDED = {
  health_report: [],
  list_apps: [],
  list_windows: [],
  get_window_state: [
    "pid",
    "window_id",
    "include_screenshot",
    "tree_format",
    "max_elements",
    "max_image_dimension",
    "timeout_ms",
  ],
  click: [...TARGET, "x", "y"],
  type_text: [...TARGET, "text"],
  press_key: [...TARGET, "key", "modifiers"],
  scroll: [...TARGET, "x", "y", "direction", "amount"],
};
export type DriverTool = keyof typeof NEEDED;

const SESSION_VARIABLES = [
  ...DISPLAY_VARIABLES,
  "XDG_SESSION_TYPE",
  "XDG_CURRENT_DESKTOP",
  "AT_SPI_BUS_ADDRESS",
];
const NO_CALLS_HOME = { CUA_DRIVER_RS_TELEMETRY_ENABLED: "0", CUA_DRIVER_RS_UPDATE_CHECK: "0" };
const START_TIMEOUT_MS = 20_000;

export interface DriverReply {
  isError: boolean;
  /** The first text block: the driver's account of what happened. */
  text: string;
  data: unknown;
  image: { data: string; mimeType: string } | undefined;
}

export interface Connection {
  call(tool: DriverTool, args: Record<string, unknown>, signal: AbortSignal): Promise<DriverReply>;
  close(): Promise<void>;
}

/** Starts `cua-driver mcp`, and checks that it can do all that is asked of it. */
export async function connect(
  command: string,
  settings: Settings,
  { signal, onClose }: { signal: AbortSignal; onClose(): void },
): Promise<Connection> {
  const client = new Client({ name: "northstar", version });
  client.onclose = onClose;
  const env = { ...minimalEnvironment(settings, SESSION_VARIABLES), ...NO_CALLS_HOME };
  try {
    const { tools } = await relaying(signal, async (signal) => {
      const options = { signal, timeout: START_TIMEOUT_MS };
      const transport = new StdioClientTransport({
        command,
        args: ["mcp"],
        env,
        cwd: tmpdir(),
        stderr: "ignore",
      });
      await client.connect(transport, options);
      // Not `listTools`, which compiles a validator for each of some sixty tools.
      return client.request({ method: "tools/list" }, ListToolsResultSchema, options);
    });
    const missing = Object.entries(NEEDED).flatMap(([name, parameters]) => {
      const schema = tools.find((tool) => tool.name === name)?.inputSchema;
      if (!schema) return [name];
      return parameters.filter((key) => !schema.properties?.[key]).map((key) => `${name}.${key}`);
    });
    if (missing.length > 0) throw new Error(`it lacks ${missing.join(", ")}`);
  } catch (error) {
    await client.close();
    throw new Failure("not_configured", `${CUA_DRIVER.name} can't be used: ${messageOf(error)}.`, {
      hint: `Run "cua-driver doctor", or install its latest release: ${CUA_DRIVER.install}`,
    });
  }
  return {
    close: () => client.close(),
    async call(name, args, signal) {
      const request = { method: "tools/call", params: { name, arguments: args } } as const;
      const reply = await relaying(signal, (signal) =>
        client.request(request, CallToolResultSchema, { signal }),
      );
      const image = reply.content.find((block) => block.type === "image");
      return {
        isError: reply.isError ?? false,
        text: reply.content.find((block) => block.type === "text")?.text ?? "",
        data: reply.structuredContent,
        image: image && { data: image.data, mimeType: image.mimeType },
      };
    },
  };
}

/** The SDK never removes its abort listener, and on Deno that keeps the process alive until the deadline. */
async function relaying<Value>(
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  const relay = new AbortController();
  const abort = (): void => relay.abort(signal.reason);
  signal.addEventListener("abort", abort);
  return work(relay.signal).finally(() => signal.removeEventListener("abort", abort));
}
