import * as v from "valibot";
import { defineServer } from "./server.ts";

export default defineServer({
  input: v.strictObject({}),
  examples: [{ label: "Run by an MCP client, with PI_SEARCH_NATIVE_TOOLS=web_search,fetch set", input: {} }],

  async run(_, stopped) {
    const { serveStdio } = await import("./mcp-server.ts");
    await serveStdio(stopped);
  },
});
