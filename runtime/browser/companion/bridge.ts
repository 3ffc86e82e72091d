import { randomUUID, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import * as v from "valibot";
import { type RawData, type WebSocket, WebSocketServer } from "ws";
import { type BridgeAddress, type FromBridge, type FromExtension, prove } from "../../../chrome/protocol.ts";
import { Failure, messageOf } from "../../failure.ts";
import { BRIDGE_PORT } from "./settings.ts";

const Message = v.pipe(
  v.string(),
  v.parseJson(),
  v.variant("type", [
    v.object({ type: v.literal("hello"), nonce: v.string(), version: v.string() }),
    v.object({ type: v.literal("proof"), proof: v.string() }),
    v.object({ type: v.literal("cdp"), message: v.looseObject({}) }),
    v.object({ type: v.literal("notice"), text: v.string() }),
  ]),
);

export function decode(data: RawData): FromExtension | undefined {
  const parsed = v.safeParse(Message, String(data));
  return parsed.success ? parsed.output : undefined;
}

export function post(socket: WebSocket, message: FromBridge): void {
  socket.send(JSON.stringify(message));
}

/** An extension that has proved the secret. */
export interface Peer {
  socket: WebSocket;
  extensionId: string;
  version: string;
}

/** The loopback server. It admits one extension, once, and has no route that takes a command. */
export class Bridge {
  readonly #server = createServer((_request, response) => response.writeHead(403).end());
  readonly #sockets = new WebSocketServer({ noServer: true });
  readonly #address: BridgeAddress;
  readonly #onlyId: string | undefined;
  readonly #peer = Promise.withResolvers<Peer | undefined>();
  #isTaken = false;
  /** Why the latest extension was turned away. */
  refusal: string | undefined;

  static async listen(address: BridgeAddress, onlyId?: string): Promise<Bridge> {
    const bridge = new Bridge(address, onlyId);
    await once(bridge.#server.listen(address.port, "127.0.0.1").unref(), "listening").catch((error) => {
      const cause = error.code === "EADDRINUSE" ? "is in use" : `can't be opened (${messageOf(error)})`;
      throw new Failure("not_configured", `The companion's port, 127.0.0.1:${address.port}, ${cause}.`, {
        hint: `If another Pi session holds it, run /chrome revoke there. Otherwise set ${BRIDGE_PORT.name}.`,
      });
    });
    return bridge;
  }

  private constructor(address: BridgeAddress, onlyId: string | undefined) {
    this.#address = address;
    this.#onlyId = onlyId;
    this.#server.on("upgrade", (request, stream, head) => {
      stream.on("error", () => {});
      const extensionId = this.#admit(request);
      if (!extensionId) return void stream.end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n");
      this.#sockets.handleUpgrade(request, stream, head, (socket) => {
        this.#challenge(socket, extensionId).catch(() => socket.terminate());
      });
    });
  }

  /** Undefined if no extension has proved itself by then, or the bridge was closed. */
  async peer(withinMs: number): Promise<Peer | undefined> {
    const timer = setTimeout(() => this.#peer.resolve(undefined), withinMs);
    return this.#peer.promise.finally(() => clearTimeout(timer));
  }

  close(): void {
    this.#peer.resolve(undefined);
    for (const socket of this.#sockets.clients) socket.terminate();
    this.#server.close().closeAllConnections();
  }

  /** A page can't forge Origin, and a name that is rebound to loopback shows in Host. */
  #admit({ headers: { host, origin = "" } }: IncomingMessage): string | undefined {
    const id = /^chrome-extension:\/\/([a-p]{32})$/.exec(origin)?.[1];
    if (!id || this.#isTaken || host !== `127.0.0.1:${this.#address.port}`) return undefined;
    if (id === (this.#onlyId ?? id)) return id;
    this.refusal = `Extension ${id} was refused, because only ${this.#onlyId} may connect.`;
    return undefined;
  }

  async #challenge(socket: WebSocket, extensionId: string): Promise<void> {
    socket.on("error", () => socket.terminate());
    const next = async (): Promise<FromExtension | undefined> => decode((await once(socket, "message"))[0]);
    const hello = await next();
    if (hello?.type !== "hello") return socket.terminate();

    const { secret } = this.#address;
    const nonce = randomUUID();
    const nonces = [hello.nonce, nonce];
    const expected = Buffer.from(await prove(secret, "extension", nonces));
    post(socket, { type: "challenge", nonce, proof: await prove(secret, "bridge", nonces) });
    this.refusal = `Extension ${extensionId} did not prove the pairing secret.`;
    const answer = await next();
    const given = Buffer.from(answer?.type === "proof" ? answer.proof : "");
    const isProved = given.length === expected.length && timingSafeEqual(given, expected);
    if (!isProved || this.#isTaken) return socket.terminate();
    this.#isTaken = true;
    this.#peer.resolve({ socket, extensionId, version: hello.version });
  }
}
