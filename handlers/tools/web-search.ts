import type { Tool } from "./tool.ts";

export default {
  name: "web_search",
  label: "Web search",
  description: "Search the web. Returns titles, URLs and snippets; read a page before you cite it.",
  promptSnippet: "Search the web",
  parameters: {
    query: { type: "string" },
    limit: { type: "integer", description: "1-20, default 8" },
    includeContent: { type: "boolean", description: "Add passages from the top pages" },
    domains: { type: "array", items: { type: "string" }, description: "Only these hosts; -host excludes" },
    recency: { type: "string", enum: ["day", "week", "month", "year"] },
    yearFrom: { type: "integer" },
  },
  required: ["query"],
  commands: ["search.web"],
  toCall: (input) => ({ commandId: "search.web", input }),
} satisfies Tool;
