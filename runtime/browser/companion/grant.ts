import { LEASE_MS, RENEWAL_MS } from "../../../chrome/protocol.ts";
import { ALLOW_RANGES } from "../../config/core.ts";
import type { Settings } from "../../config/settings.ts";
import { Failure } from "../../failure.ts";
import type { Family } from "../find.ts";
import type { BrowserSession } from "../session.ts";
import { Bridge, type Peer, post } from "./bridge.ts";
import type { CompanionFolder } from "./folder.ts";
import { holdGrant, latestGrant } from "./index.ts";
import { EXTENSION_MANAGER } from "./launcher.ts";
import { EXTENSION_ID } from "./settings.ts";

/** A sleeping extension wakes every 30 s. */
export const PAIRING_WINDOW_MS = 60_000;

const EXPIRED = "it expired";
const CLOSE_REASONS: Record<string, string> = {
  expired: EXPIRED,
  cancelled: "it was cancelled in the browser",
};

export interface Terms {
  /** `Infinity` lasts until it is revoked. */
  ttlMs: number;
  windowMs?: number;
  /** Called once the bridge listens. */
  onWaiting?(): void;
}

/** The user's leave to drive one tab of their browser. The bridge listens only while there is one. */
export class Grant {
  readonly family: Family;
  readonly #bridge: Bridge;
  readonly #timers: NodeJS.Timeout[] = [];
  #peer: Peer | undefined;
  #session: Promise<BrowserSession> | undefined;
  #allowRanges: readonly string[] = [];
  expiresAt = Number.POSITIVE_INFINITY;
  /** Why it ended, as a clause. */
  ending: string | undefined;

  /** Replaces any earlier grant, and waits for the extension. The first one to prove the secret is paired. */
  static async authorize(folder: CompanionFolder, settings: Settings, terms: Terms): Promise<Grant> {
    const pairing = await folder.pairing();
    const pinned = settings.get(EXTENSION_ID);
    latestGrant()?.end("it was replaced");
    const bridge = await Bridge.listen(await folder.publishAddress(settings), pinned ?? pairing.extensionId);
    const grant = new Grant(folder.family, bridge);
    holdGrant(grant);
    terms.onWaiting?.();

    const peer = await bridge.peer(terms.windowMs ?? PAIRING_WINDOW_MS);
    if (grant.ending) throw new Failure("cancelled", `Nothing was granted: ${grant.ending}.`);
    if (!peer) {
      grant.end(bridge.refusal ? "the extension was refused" : "the companion did not connect");
      throw notConnected(folder, bridge.refusal, pinned);
    }
    grant.#start(peer, terms.ttlMs);
    if (!pinned) await folder.savePairing({ ...pairing, extensionId: peer.extensionId });
    return grant;
  }

  private constructor(family: Family, bridge: Bridge) {
    this.family = family;
    this.#bridge = bridge;
  }

  get extension(): Omit<Peer, "socket"> | undefined {
    return this.#peer;
  }

  get isLive(): boolean {
    // Timers stand still while the machine sleeps.
    if (Date.now() >= this.expiresAt) this.end(EXPIRED);
    return this.#peer !== undefined && !this.ending;
  }

  session(settings: Settings): Promise<BrowserSession> {
    this.#allowRanges = settings.get(ALLOW_RANGES);
    if (this.#session) return this.#session;
    const { socket } = this.#peer as Peer;
    const session = import("./relay.ts").then(({ connect }) => connect(socket, () => this.#allowRanges));
    const forget = (): void => {
      if (this.#session === session) this.#session = undefined;
    };
    session.then(({ context }) => context.on("close", forget), forget);
    this.#session = session;
    return session;
  }

  /** Closes the tab. The grant goes on. */
  async closeSession(): Promise<void> {
    const session = await this.#session?.catch(() => undefined);
    for (const page of session?.context.pages() ?? []) await page.close();
    await session?.context.browser()?.close();
  }

  end(why: string): void {
    if (this.ending) return;
    this.ending = why;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#bridge.close();
  }

  #start(peer: Peer, ttlMs: number): void {
    this.#peer = peer;
    this.expiresAt = Date.now() + ttlMs;
    peer.socket.on("close", (_code, reason) => {
      this.end(CLOSE_REASONS[String(reason)] ?? "the browser disconnected");
    });
    const renew = (): void => {
      if (this.isLive)
        post(peer.socket, { type: "lease", ms: Math.min(LEASE_MS, this.expiresAt - Date.now()) });
    };
    this.#timers.push(setInterval(renew, RENEWAL_MS).unref());
    if (Number.isFinite(ttlMs)) this.#timers.push(setTimeout(() => this.end(EXPIRED), ttlMs).unref());
    renew();
  }
}

function notConnected({ family, path }: CompanionFolder, refusal?: string, pinned?: string): Failure {
  if (!refusal) {
    return new Failure("timeout", `The companion in ${family} did not connect, so nothing was granted.`, {
      hint: `Start that browser, check at ${EXTENSION_MANAGER} that ${path} is loaded and on, and try again.`,
    });
  }
  const mend = pinned ? `Check ${EXTENSION_ID.name}` : `To pair again, run /chrome-install ${family}`;
  return new Failure("forbidden", `Nothing was granted. ${refusal}`, { hint: `${mend}, and load ${path}.` });
}
