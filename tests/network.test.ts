import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "./support/app.ts";
import { RUNTIMES, testCli } from "./support/cli.ts";
import { serve } from "./support/loopback.ts";

async function tlsSite() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratch(), name));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=DNS:localhost";
  const leaf = ["-addext", "basicConstraints=CA:FALSE", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request.split(" "), ...leaf], { stdio: "ignore" });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("over TLS")),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  return { port, url: `https://localhost:${port}/`, trust: { NODE_EXTRA_CA_CERTS: cert, DENO_CERT: cert } };
}

describe.each(Object.keys(RUNTIMES))("on %s", (runtime) => {
  test("HTTPS needs a trusted certificate, and tunnels through HTTPS_PROXY", async () => {
    const { port, url, trust } = await tlsSite();
    expect((await testCli({}, runtime).json("fetch", url)).error.code).toBe("network_error");
    expect((await testCli(trust, runtime).run("fetch", url)).stdout).toContain("over TLS");

    const proxy = await serve(() => {});
    const tunnels = [];
    proxy.server.on("connect", ({ url }, client) => {
      tunnels.push(url);
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(client, connect(port, "127.0.0.1"), client, () => client.destroy());
    });
    const { stdout } = await testCli({ ...trust, HTTPS_PROXY: proxy.origin }, runtime).run("fetch", url);
    expect([stdout, tunnels]).toEqual([expect.stringContaining("over TLS"), [`localhost:${port}`]]);
  });

  test("a name is dialled only at its allowed addresses", async () => {
    const { origin, requests } = await serve((_, response) => response.end("reached"));
    // The name passes for ::1, so only the check at connect time keeps it from 127.0.0.1.
    const cli = testCli({ NORTHSTAR_ALLOW_RANGES: "::1/128" }, runtime);
    expect((await cli.run("fetch", origin.replace("127.0.0.1", "localhost"))).code).toBe(1);
    expect(requests).toEqual([]);
  });
});
