import { expect, test } from "vitest";
import { testApp } from "../../tests/support/app.ts";
import { readShared, sharedTest } from "../../tests/support/shared.ts";

sharedTest("the github category searches repositories, and says which filters it can't use", async () => {
  const repository = JSON.parse(readShared("recorded/sources/github-repo.json"));
  const asked = [];
  const fetch = async (url) => {
    asked.push(new URL(url).pathname);
    return Response.json({ total_count: 1, incomplete_results: false, items: [repository] });
  };
  const { call } = testApp({ fetch });
  const { data, warnings } = await call("search.web", { query: "x", category: "github", recency: "day" });
  expect(asked).toEqual(["/search/repositories"]);
  expect(data.results).toMatchObject([{ url: repository.html_url, providers: ["github"] }]);
  expect(warnings).toMatchObject([{ code: "filter_not_applied" }]);
});

test.each(["github", "research"])("a failed %s search is not replaced by the web", async (category) => {
  const hosts = [];
  const fetch = async (url) => {
    hosts.push(new URL(url).host);
    return new Response("{}", { status: 400 });
  };
  const { outcome } = await testApp({ fetch }).call("search.web", { query: "sqlite", category });
  expect(outcome).toBe("failed");
  expect(hosts.join()).not.toContain("duckduckgo");
});
