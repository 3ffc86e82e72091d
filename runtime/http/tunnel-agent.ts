import { once } from "node:events";
import type { Socket } from "node:net";
import { HttpsProxyAgent } from "https-proxy-agent";

/** Node drops a socket that is handed over with bytes waiting, as a quick proxy's is in mid-handshake. */
export class TunnelAgent extends HttpsProxyAgent<string> {
  override async connect(...call: Parameters<HttpsProxyAgent<string>["connect"]>): Promise<Socket> {
    const socket = await super.connect(...call);
    if ("encrypted" in socket) await once(socket, "secureConnect");
    return socket;
  }
}
