import type { Settings } from "../config/settings.ts";
import { AUTH_PROFILES, GEMINI_WEB_ENABLED } from "./settings.ts";

export const YOUTUBE_LOGIN = "youtube";
export const GEMINI_WEB_LOGIN = "vision-gemini-web";

/** A provider whose login something uses. */
export interface Site {
  provider: string;
  /** The first is where a sign-in starts. */
  hosts: string[];
  purpose: string;
  /** Part of a bare `/reach-setup`. */
  byDefault: boolean;
}

export function sitesOf(settings: Settings): Site[] {
  const uses: Site[] = [
    {
      provider: YOUTUBE_LOGIN,
      hosts: ["www.youtube.com"],
      purpose: "transcripts that YouTube refuses without a login",
      byDefault: true,
    },
    {
      provider: GEMINI_WEB_LOGIN,
      hosts: ["gemini.google.com", "accounts.google.com"],
      purpose: "Gemini Web. This is your Google login, which opens your whole Google account",
      byDefault: settings.get(GEMINI_WEB_ENABLED),
    },
    ...settings.get(AUTH_PROFILES).map(({ name, provider, hosts }) => ({
      provider,
      hosts,
      purpose: `fetch profile "${name}"`,
      byDefault: true,
    })),
  ];
  return [...Map.groupBy(uses, ({ provider }) => provider)].map(([provider, shared]) => ({
    provider,
    hosts: [...new Set(shared.flatMap(({ hosts }) => hosts))],
    purpose: shared.map(({ purpose }) => purpose).join("; "),
    byDefault: shared.every(({ byDefault }) => byDefault),
  }));
}
