import type { ServerResponse } from "node:http";
import { gzipSync } from "node:zlib";
import { type Seen, send } from "./loopback.ts";

export interface Fault {
  answer(response: ServerResponse, request: Seen): unknown;
  /** It never ends, so the caller's deadline or cancellation must. */
  stalls?: true;
  /** Wrong from an API, but a document like any other to a command that reads pages. */
  isDocument?: true;
}

const HTML = { "content-type": "text/html" };
const OPENING = `<html><title>Logs</title><article><p>${"A writer appends to the log. ".repeat(40)}</p><p>Then`;
const GZIP = { ...HTML, "content-encoding": "gzip" };
const NOISE = Uint8Array.from({ length: 4096 }, (_, index) => (index * index * 31) % 251);
/** Gzip members may follow one another: this unpacks to 1 GB. */
const BOMB = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(1_000_000, " "))));

const whole = (type: string, body: string): Fault => ({
  answer: (response) => send(response, type, body),
  isDocument: true,
});

export const FAULTS: Record<string, Fault> = {
  "a reset": { answer: (response) => response.socket?.resetAndDestroy() },
  "a reset in the body": {
    answer: (response) => response.writeHead(200, HTML).write(OPENING, () => response.destroy()),
  },
  "a body shorter than its length": {
    answer: (response) =>
      response.writeHead(200, { ...HTML, "content-length": 99_999, connection: "close" }).end(OPENING),
  },
  "half a gzip stream": {
    answer: (response) => response.writeHead(200, GZIP).end(gzipSync(OPENING).subarray(0, -20)),
  },
  "a false Content-Encoding": { answer: (response) => response.writeHead(200, GZIP).end(OPENING) },
  "a compression bomb": { answer: (response) => response.writeHead(200, GZIP).end(BOMB) },
  "another protocol": { answer: (response) => response.socket?.end("SSH-2.0-OpenSSH_9.6\r\n") },
  "a redirect loop": { answer: (response, { url }) => response.writeHead(307, { location: url.href }).end() },
  "a redirect to nowhere": { answer: (response) => response.writeHead(302).end() },
  "a 429 storm": { answer: (response) => response.writeHead(429, { "retry-after": "0" }).end() },
  "a 503": { answer: (response) => send(response, "text/html", "<h1>Service Unavailable</h1>", 503) },
  "an empty 200": { answer: (response) => send(response, "application/json", "") },
  "noise as JSON": { answer: (response) => send(response, "application/json", NOISE) },
  "noise as a PDF": { answer: (response) => send(response, "application/pdf", NOISE) },
  "a hotel's page": whole(
    "text/html",
    "<html><body><h1>Welcome</h1><p>Enjoy our hotel network.</p></body></html>",
  ),
  "half a JSON value": whole("application/json", '{"results": [{"u'),
  "JSON null": whole("application/json", "null"),
  "another service's JSON": whole("application/json", '{"greeting": "hello"}'),
  silence: { answer() {}, stalls: true },
  "a body that drips": {
    answer(response) {
      response.writeHead(200, HTML).write(OPENING);
      const drip = setInterval(() => response.write(" "), 200);
      response.on("close", () => clearInterval(drip));
    },
    stalls: true,
  },
};
