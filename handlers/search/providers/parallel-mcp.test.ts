import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { callProvider } from "../../../runtime/providers/call.ts";
import { conformance, testPorts } from "../../../tests/support/conformance.ts";
import { serve } from "../../../tests/support/loopback.ts";
import { HIT, PLAIN_QUERY } from "../../../tests/support/search.ts";
import { parallelMcp } from "./parallel-mcp.ts";

const found = { results: [{ url: HIT.url, title: HIT.title, excerpts: [HIT.snippet], publish_date: null }] };

/** One canned body has to answer both the handshake and the call. */
const canned = (structuredContent) => ({
  body: { jsonrpc: "2.0", result: { protocolVersion: "2025-06-18", structuredContent } },
});

conformance(parallelMcp, {
  input: PLAIN_QUERY,
  results: { ...canned(found), parsed: [HIT] },
  empty: canned({ results: [] }),
});

async function realServer(result: object, enableJsonResponse = false) {
  const server = new Server({ name: "search", version: "1" }, { capabilities: { tools: {}, logging: {} } });
  server.setRequestHandler(CallToolRequestSchema, async (_, { sendNotification }) => {
    await sendNotification({ method: "notifications/message", params: { level: "info", data: "Searching" } });
    return result;
  });
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    enableJsonResponse,
  });
  await server.connect(transport);
  onTestFinished(() => server.close());
  const { origin, requests } = await serve(async ({ url, method, headers, body }, response) => {
    const answer = await transport.handleRequest(new Request(url, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  const ports = await testPorts({ NORTHSTAR_BASE_URL_PARALLEL_MCP: origin });
  return { requests, search: () => callProvider(parallelMcp, PLAIN_QUERY, ports) };
}

const saying = (text: string) => ({ content: [{ type: "text", text }] });

test.each([
  ["events", saying(JSON.stringify(found, null, 2)), false],
  ["JSON", { content: [], structuredContent: found }, true],
])("searches with no key on an MCP server that replies in %s", async (_, result, asJson) => {
  const { search, requests } = await realServer(result, asJson);
  expect(await search()).toMatchObject([HIT]);
  expect(requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    { method: "initialize" },
    { method: "notifications/initialized" },
    {
      params: { name: "web_search", arguments: { objective: "rust async", search_queries: ["rust async"] } },
    },
  ]);
  expect(requests.filter(({ headers }) => "authorization" in headers)).toEqual([]);
});

test.each([
  ["rate_limited", { ...saying("Rate limit exceeded"), isError: true }],
  ["upstream_error", { ...saying("Search failed"), isError: true }],
  ["malformed_reply", saying("Some prose")],
])("a tool's answer can be %s", async (code, result) => {
  await expect((await realServer(result)).search()).rejects.toMatchObject({ code });
});
