import { isIP } from "node:net";
import { Failure } from "../../failure.ts";
import { AddressGuard, hostOf } from "../../http/guard.ts";
import { SYSTEM_NETWORK } from "../../http/transport.ts";

/** The user's browser dials by itself and may pick any of a name's addresses, so all of them must pass. */
export async function checkDestination(
  url: URL,
  allowRanges: readonly string[],
  resolve = SYSTEM_NETWORK.resolve,
): Promise<void> {
  const guard = new AddressGuard(allowRanges);
  guard.checkUrl(url);
  const host = hostOf(url);
  if (!host || isIP(host) || /(^|\.)localhost$/.test(host)) return;
  const found = await resolve(host).catch(() => []);
  if (found.length === 0) {
    throw new Failure("network_error", `${host} does not resolve, so its address can't be checked.`);
  }
  for (const address of found) guard.admit(host, [address]);
}
