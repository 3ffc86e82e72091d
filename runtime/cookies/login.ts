import { unescape as percentDecode } from "node:querystring";
import type { Settings } from "../config/settings.ts";
import { type Cookie, cookieHeader, liveCookies } from "./cookie.ts";
import type { Saved } from "./jar.ts";

/** A shorter value, such as `en` or `1`, is also ordinary text, so it is removed only after its name. */
const MIN_SECRET_CHARS = 8;

/** One provider's imported cookies, in use for one call. */
export class Login {
  /** Unexpired, and ready for a browser context's `addCookies`. */
  readonly cookies: Cookie[];
  /** The hosts that the user agreed to. No other gets a cookie. */
  readonly hosts: readonly string[];
  readonly #settings: Settings;
  readonly #secrets = new Set<string>();

  constructor({ cookies, hosts }: Saved, settings: Settings) {
    this.cookies = liveCookies(cookies, hosts);
    this.hosts = hosts;
    this.#settings = settings;
    for (const { name, value } of cookies) this.#conceal(name, value);
  }

  headerFor(url: URL): string | undefined {
    return this.hosts.includes(url.host) ? cookieHeader(this.cookies, url) : undefined;
  }

  /** A site may renew a session and show the new value in the same reply. */
  concealRenewed(headers: Headers): void {
    for (const line of headers.getSetCookie()) {
      const [, name = "", value = ""] = line.match(/^([^=;]*)=([^;]*)/) ?? [];
      this.#conceal(name.trim(), value.trim());
    }
  }

  /** Removes the values from text that may echo them. */
  redact(text: string): string {
    const longestFirst = [...this.#secrets].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((clean, secret) => clean.replace(spellingsOf(secret), "[redacted]"), text);
  }

  #conceal(name: string, value: string): void {
    const bare = value.replace(/^"(.*)"$/, "$1");
    if (bare === "") return;
    for (const form of [bare, percentDecode(bare)]) {
      this.#secrets.add(form.length >= MIN_SECRET_CHARS ? form : `${name}=${form}`);
      if (form.length >= MIN_SECRET_CHARS) this.#settings.conceal(form);
    }
  }
}

/** Matches punctuation however Markdown, JSON, HTML or a URL escapes it. */
function spellingsOf(secret: string): RegExp {
  const pattern = secret.replace(/[^a-z\d]/gi, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(4, "0");
    return `(?:\\\\?\\u${hex}|\\\\u${hex}|%(?:25)?${hex.slice(2)}|&#?\\w{2,6};)`;
  });
  return new RegExp(pattern, "gi");
}
