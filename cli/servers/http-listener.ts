import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Failure } from "../../runtime/failure.ts";
import { malformedRequest, openGateway } from "./http-gateway.ts";

const LOOPBACK = "127.0.0.1";

export async function serveHttp(port: number, stopped: Promise<void>): Promise<void> {
  const gateway = await openGateway();
  const listener = getRequestListener(
    (request, { incoming }) => gateway.answer(request, incoming.socket.remoteAddress ?? ""),
    {
      overrideGlobalObjects: false,
      errorHandler: malformedRequest,
    },
  );
  // Node's own refusal of a missing Host has no body.
  const server = createServer({ requireHostHeader: false }, listener);
  await once(server.listen(port, LOOPBACK), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "is in use" : `can't be opened (${code})`;
    throw new Failure("port_unavailable", `Port ${port} ${cause}.`, {
      hint: "Choose another with `port`; 0 takes any free one.",
    });
  });
  gateway.announce((server.address() as AddressInfo).port);

  await stopped;
  server.close();
  await gateway.close();
  // A turn of the event loop lets the cancelled calls' replies leave first.
  await new Promise((next) => setTimeout(next));
  server.closeAllConnections();
}
