import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Seen {
  method: string;
  url: URL;
  headers: IncomingMessage["headers"];
  body: string;
}

/** A real HTTP server on loopback that records its requests and stops when the test ends. */
export async function serve(answer: (request: Seen, response: ServerResponse) => unknown) {
  const requests: Seen[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = "GET", url = "/", headers } = incoming;
    const seen = { method, url: new URL(url, origin), headers, body: await text(incoming) };
    requests.push(seen);
    await answer(seen, response);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = () => {
    server.closeAllConnections();
    return new Promise<void>((closed) => server.close(() => closed()));
  };
  onTestFinished(stop);
  return { origin, requests, server, stop };
}

export function send(response: ServerResponse, type: string, body: string | Uint8Array, status = 200) {
  response.writeHead(status, { "content-type": type }).end(body);
}

export function sendJson(response: ServerResponse, value: unknown, status = 200) {
  send(response, "application/json", JSON.stringify(value), status);
}
