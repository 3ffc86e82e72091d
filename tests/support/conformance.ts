import { describe, expect, onTestFinished, test } from "vitest";
import { callProvider } from "../../runtime/providers/call.ts";
import { baseOverride, type Provider } from "../../runtime/providers/provider.ts";
import { Runtime } from "../../runtime/runtime.ts";
import { scratch } from "./app.ts";
import { serve } from "./loopback.ts";

export const KEY = "sk-marker-0123456789";

/** A body that isn't text is sent as JSON. */
export interface Canned {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

export async function testPorts(env = {}, signal = new AbortController().signal) {
  const home = scratch();
  const runtime = await Runtime.start({ env: { HOME: home, PI_SEARCH_STATE_DIR: home, ...env }, cwd: home });
  onTestFinished(() => runtime.close());
  return runtime.portsFor({ authority: "operator", signal, progress() {}, nested: false });
}

/** Points `provider` at a loopback server that gives `replies` in turn, the last one for ever. */
export async function against<Input, Output>(
  provider: Provider<Input, Output>,
  replies: (Canned | "stall")[],
  { env = {}, signal }: { env?: object; signal?: AbortSignal } = {},
) {
  const vendor = await serve((_, response) => {
    const reply = replies[Math.min(vendor.requests.length, replies.length) - 1];
    if (reply === "stall") return;
    const { status = 200, headers, body } = reply;
    const isText = typeof body === "string" || body instanceof Uint8Array;
    response.writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  const account = {
    [baseOverride(provider).name]: vendor.origin,
    ...(provider.key && { [provider.key.name]: KEY }),
  };
  const ports = await testPorts({ ...account, ...env }, signal);
  // Pacing has its own tests, and would only slow these.
  const call = (input: Input, timeoutMs?: number) =>
    callProvider({ ...provider, pace: undefined }, input, ports, timeoutMs);
  return { call, ports, ...vendor };
}

interface Cases<Input> {
  input: Input;
  env?: object;
  /** A reply with results, and what it parses to. */
  results: Canned & { parsed: unknown };
  /** A reply with none, and what it parses to if not `[]`. Leave it out where a miss is an error. */
  empty?: Canned & { parsed?: unknown };
  /* The vendor's own form of each failure, where it is not the usual one. */
  badKey?: Canned;
  outOfCredit?: Canned;
  throttled?: Canned;
  errorInside200?: Canned;
}

/** What every provider has to get right. */
export function conformance<Input, Output>(provider: Provider<Input, Output>, cases: Cases<Input>) {
  const { input, env } = cases;
  const refusal = (status: number) => ({
    status,
    body: { error: { message: `refused ${provider.key ? KEY : ""}` } },
  });
  const failureOf = async (reply: Canned | "stall", timeoutMs?: number) => {
    const vendor = await against(provider, [reply], { env });
    const failure = await vendor.call(input, timeoutMs).then(
      (output) => expect.unreachable(`passed as ${JSON.stringify(output)}`),
      (error) => error,
    );
    expect(vendor.ports.attempts).toMatchObject([{ provider: provider.name, outcome: "failed" }]);
    expect(JSON.stringify([failure.info, vendor.ports.attempts])).not.toContain(KEY);
    return { ...vendor, code: failure.code };
  };

  describe(`${provider.name} conforms`, () => {
    test("results", async () => {
      const { call, requests } = await against(provider, [cases.results], { env });
      expect(await call(input)).toMatchObject(cases.results.parsed);
      if (provider.key) expect(JSON.stringify(requests)).toContain(KEY);
    });

    if (cases.empty) {
      test("no results", async () => {
        const { call } = await against(provider, [cases.empty], { env });
        expect(await call(input)).toMatchObject(cases.empty.parsed ?? []);
      });
    }

    if (provider.key) {
      test("a bad key", async () => {
        expect((await failureOf(cases.badKey ?? refusal(401))).code).toBe("authentication_required");
      });

      test("out of credit", async () => {
        expect((await failureOf(cases.outOfCredit ?? refusal(402))).code).toBe("quota_exceeded");
      });
    }

    test("throttled, then left alone", async () => {
      const { code, call, requests } = await failureOf(cases.throttled ?? refusal(429));
      expect(code).toBe("rate_limited");
      await expect(call(input)).rejects.toMatchObject({ code: "rate_limited" });
      expect(requests).toHaveLength(1);
    });

    test("an error inside a 200", async () => {
      expect((await failureOf(cases.errorInside200 ?? refusal(200))).code).not.toBe("internal_error");
    });

    test.each(["<html><body>Welcome to the hotel network</body></html>", '{"results": [{"u', "null", ""])(
      "the malformed reply %j",
      async (body) => {
        expect(["malformed_reply", "upstream_error"]).toContain((await failureOf({ body })).code);
      },
    );

    test("a timeout", async () => {
      expect((await failureOf("stall", 100)).code).toBe("timeout");
    });

    test("an abort", async () => {
      const abort = new AbortController();
      const { call, server } = await against(provider, ["stall"], { env, signal: abort.signal });
      server.on("request", () => abort.abort());
      await expect(call(input)).rejects.toMatchObject({ code: "cancelled" });
    });
  });
}
