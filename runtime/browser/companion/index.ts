import type { Settings } from "../../config/settings.ts";
import type { BrowserSession } from "../session.ts";
import type { Grant } from "./grant.ts";

/** One for the process, since Pi's slash commands and its tools use different apps. Only types are imported. */
let latest: Grant | undefined;

/** The newest grant, which may have ended. */
export function latestGrant(): Grant | undefined {
  return latest;
}

export function liveGrant(): Grant | undefined {
  return latest?.isLive ? latest : undefined;
}

export function holdGrant(grant: Grant): void {
  latest = grant;
}

/** The user's own browser, while a lease is live. It opens no tab until a page is asked for. */
export function companionSession(settings: Settings): Promise<BrowserSession> | undefined {
  return liveGrant()?.session(settings);
}
