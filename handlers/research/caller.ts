import { CONTACT } from "../../runtime/config/core.ts";
import type { Settings } from "../../runtime/config/settings.ts";
import { version } from "../../runtime/package.ts";

/** Headers for a service that asks to find the operator's contact in the User-Agent. */
export function callerHeaders(settings: Settings): Record<string, string> {
  const contact = settings.get(CONTACT);
  return { "user-agent": `Northstar/${version}${contact ? ` (${contact})` : ""}` };
}

export function contactEmail(settings: Settings): string | undefined {
  return settings.get(CONTACT)?.match(/^(?:mailto:)?([^@/:]+@[^@/]+)$/)?.[1];
}
