/** What the extension and the bridge agree on. Both bundle this file. */

export const LEASE_MS = 60_000;
export const RENEWAL_MS = 30_000;

/** A file in the extension's folder, which no web page can read. */
export const PAIRING_FILE = "bridge.json";

export interface BridgeAddress {
  port: number;
  secret: string;
}

export type Params = Record<string, unknown>;

/** A command of the Chrome DevTools Protocol. Without a `sessionId`, it is for the browser itself. */
export interface CdpCommand {
  id: number;
  method: string;
  params?: Params;
  sessionId?: string | undefined;
}

export type FromBridge =
  | { type: "challenge"; nonce: string; proof: string }
  | { type: "lease"; ms: number }
  | { type: "cdp"; command: CdpCommand }
  | { type: "close-tab" };

export type FromExtension =
  | { type: "hello"; nonce: string; version: string }
  | { type: "proof"; proof: string }
  | { type: "cdp"; message: Params }
  | { type: "notice"; text: string };

/** Shows knowledge of the secret without sending it. The role keeps one side's proof from serving the other. */
export async function prove(secret: string, role: "bridge" | "extension", nonces: string[]): Promise<string> {
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(secret), hmac, false, ["sign"]);
  const signature = await crypto.subtle.sign(hmac, key, bytes(JSON.stringify([role, ...nonces])));
  return btoa(String.fromCharCode(...new Uint8Array(signature)));
}
