import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { hostOf, isInRange } from "./guard.ts";
import type { HttpOptions } from "./types.ts";

const spellings = (name: string): string[] => [name, name.toUpperCase()];
const withScheme = (written: string): string => (written.includes("://") ? written : `http://${written}`);

/** A proxy's error page may quote the login that it was sent. */
export function concealProxyLogins(settings: Settings): void {
  for (const name of ["http_proxy", "https_proxy", "all_proxy"].flatMap(spellings))
    settings.concealLogin(withScheme(settings.find({ name })?.value ?? ""));
}

/** The proxy that the environment names for `url`, by curl's rules. */
export function proxyFor(url: URL, variable: HttpOptions["variable"]): URL | undefined {
  const isSet = (name: string): boolean => variable(name) !== undefined;
  const name = [`${url.protocol.slice(0, -1)}_proxy`, "all_proxy"].flatMap(spellings).find(isSet);
  const exceptions = variable("no_proxy") ?? variable("NO_PROXY") ?? "";
  if (!name || exceptions.split(/[\s,]+/).some((exception) => isExcepted(url, exception))) return undefined;

  const proxy = URL.parse(withScheme(variable(name) ?? ""));
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") return proxy;
  throw new Failure("invalid_setting", `${name} does not name an http:// or https:// proxy.`, {
    hint: "Give the proxy's HTTP port, as in http://127.0.0.1:3128. SOCKS is not supported.",
  });
}

function isExcepted(url: URL, exception: string): boolean {
  const host = hostOf(url);
  const domain = exception.toLowerCase().replace(/^\*?\.|\.$/g, "");
  if (exception === "*" || domain === url.host || isInRange(host, domain)) return true;
  return domain !== "" && (host === domain || host.endsWith(`.${domain}`));
}
