import { expect, test } from "vitest";
import { requireCommand } from "../handlers/domains.ts";
import { formatCommandLine, parseArguments } from "./arguments.ts";
import { fieldsOf } from "./fields.ts";

const parse = async (id, line) => parseArguments(line.split(" "), fieldsOf(await requireCommand(id)));

test.each([
  ["media.search", ["rust", "--query rust"], { query: "rust" }],
  ["research.search", ["rust", "--query rust"], { query: "rust" }],
  ["media.feed", ["u", "--url u"], { url: "u" }],
  ["fetch.read", ["a b", "--url a --url b", "a --url b"], { urls: ["a", "b"] }],
  ["graph.probe", ["a b", "--query a --query b"], { queries: ["a", "b"] }],
  ["github.file", ["a/b c", "--repo a/b c", "a/b --path c"], { repo: "a/b", path: "c" }],
  ["github.issues", ["a/b 12", "a/b --number 12"], { repo: "a/b", number: 12 }],
  ["jobs.status", ["a", "--request-id a"], { requestId: "a" }],
  ["search.web", ["--query a --query b"], { queries: ["a", "b"] }],
])("%s takes %j alike", async (id, lines, input) => {
  for (const line of lines) expect(await parse(id, line)).toEqual(input);
});

test("a value given both ways is refused", async () => {
  await expect(parse("media.search", "a --query b")).rejects.toThrow('Unexpected argument "a".');
});

test("a printed command line keeps a leading dash from being read as a flag", async () => {
  const line = formatCommandLine(await requireCommand("research.search"), { query: "-omics" });
  expect(line).toBe("northstar research search --query=-omics");
});
