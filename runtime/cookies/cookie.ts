import * as v from "valibot";

/** In the shape that a browser context's `addCookies` takes. */
export const Cookie = v.object({
  name: v.string(),
  value: v.string(),
  /** With a leading dot, it also goes to subdomains. */
  domain: v.string(),
  path: v.string(),
  /** Unix seconds, or -1 for a session cookie. */
  expires: v.number(),
  httpOnly: v.boolean(),
  secure: v.boolean(),
  sameSite: v.optional(v.picklist(["Strict", "Lax", "None"])),
});
export type Cookie = v.InferOutput<typeof Cookie>;

/** Every cookie domain that a browser would send to one of these hosts. Cookies ignore ports. */
export function domainsFor(hosts: readonly string[]): string[] {
  const domains = hosts.flatMap((host) => {
    const { hostname } = new URL(`https://${host}`);
    if (/^[\d.]+$|^\[/.test(hostname)) return hostname;
    const labels = hostname.split(".");
    const parents = labels.slice(0, -1).map((_, index) => `.${labels.slice(index).join(".")}`);
    return [hostname, ...parents];
  });
  return [...new Set(domains)];
}

/** The unexpired cookies that belong to these hosts. */
export function liveCookies(cookies: readonly Cookie[], hosts: readonly string[]): Cookie[] {
  const domains = domainsFor(hosts);
  return cookies.filter(
    ({ domain, expires }) => domains.includes(domain) && (expires < 0 || expires * 1000 > Date.now()),
  );
}

/** RFC 6265 §5.4, for HTTPS alone. */
export function cookieHeader(
  cookies: readonly Cookie[],
  { protocol, host, pathname }: URL,
): string | undefined {
  if (protocol !== "https:") return undefined;
  const pairs = liveCookies(cookies, [host])
    .filter(({ path }) => pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`))
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ name, value }) => (name ? `${name}=${value}` : value))
    // One cookie that a header can't carry must not cost the whole login.
    .filter((pair) => /^[\x20-\x7e]+$/.test(pair));
  return pairs.join("; ") || undefined;
}
