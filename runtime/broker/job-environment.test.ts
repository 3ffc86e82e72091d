import { expect, test } from "vitest";
import { jobEnvironment } from "./job-environment.ts";

const host = {
  PATH: "/bin",
  https_proxy: "p",
  OPENAI_API_KEY: "a",
  AWS_SECRET_ACCESS_KEY: "b",
  GH_TOKEN: "c",
};
const inherited = (api) => Object.keys(jobEnvironment(api, host)).filter((name) => name in host);

test("a job inherits no credentials, but those that its own SDK reads from the environment", () => {
  expect(inherited("openai-completions")).toEqual(["PATH", "https_proxy"]);
  expect(inherited("bedrock-converse-stream")).toEqual(["PATH", "https_proxy", "AWS_SECRET_ACCESS_KEY"]);
});

test("the operator's AWS retries don't reach a job", () => {
  expect(jobEnvironment("bedrock-converse-stream", { AWS_MAX_ATTEMPTS: "5" }).AWS_MAX_ATTEMPTS).toBe("1");
});
