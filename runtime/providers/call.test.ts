import * as v from "valibot";
import { expect, test } from "vitest";
import { against, testPorts } from "../../tests/support/conformance.ts";
import { apiKey } from "../config/setting.ts";
import { callProvider } from "./call.ts";

const vendor = {
  name: "vendor",
  base: "https://vendor.test",
  key: apiKey("VENDOR_API_KEY", "Vendor"),
  request: () => ({ path: "/v1" }),
  parse: (reply) => reply.json(v.array(v.number())),
};

test.each([
  [{ status: 503, body: "" }, 2],
  [{ status: 429, headers: { "retry-after": "0" }, body: "" }, 2],
  [{ status: 429, headers: { "retry-after": "3600" }, body: "" }, 1],
  [{ status: 400, body: "" }, 1],
])("after %j it makes %i requests in all", async (reply, expected) => {
  const { call, requests } = await against(vendor, [reply]);
  await expect(call({})).rejects.toThrow(`vendor: It answered HTTP ${reply.status}`);
  expect(requests).toHaveLength(expected);
});

test("a long Retry-After becomes the cool-down", async () => {
  const { call, ports } = await against(vendor, [
    { status: 429, headers: { "retry-after": "3600" }, body: "" },
  ]);
  await expect(call({})).rejects.toMatchObject({ hint: "Try again in 60 min." });
  expect(ports.store.pacing.coolDownOf("vendor").until).toBeGreaterThan(Date.now() + 3_000_000);
});

test("a missing key is named before any request", async () => {
  await expect(callProvider(vendor, {}, await testPorts())).rejects.toMatchObject({
    code: "not_configured",
    hint: "Set VENDOR_API_KEY: API key for Vendor.",
  });
});
