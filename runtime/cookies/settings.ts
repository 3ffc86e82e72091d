import * as v from "valibot";
import { defineSetting, integer, text, toggle } from "../config/setting.ts";

export const BROWSER_NAMES = ["chrome", "chromium", "brave", "edge", "firefox"] as const;
export type BrowserName = (typeof BROWSER_NAMES)[number];

const DAY_MS = 86_400_000;
const NAME_RULE = "must name each profile and provider in lower-case letters, digits, - and _";
const HOSTS_RULE = 'must give each profile "hosts" such as ["wiki.example.com"], with no scheme, path or *';

const Name = v.pipe(v.string(NAME_RULE), v.regex(/^[a-z\d][a-z\d_-]{0,63}$/, NAME_RULE));
const Host = v.pipe(
  v.string(HOSTS_RULE),
  v.check((host) => /^[^\s/\\@*?#]+$/.test(host) && URL.canParse(`https://${host}`), HOSTS_RULE),
  v.transform((host) => new URL(`https://${host}`).host),
);
const Profile = v.strictObject(
  {
    provider: Name,
    hosts: v.pipe(v.array(Host, HOSTS_RULE), v.minLength(1, HOSTS_RULE)),
    cache: v.optional(v.boolean('must give "cache" as true or false'), false),
    redirects: v.optional(v.literal("same-origin", 'allows only "same-origin" as "redirects"')),
  },
  'must give each profile "provider" and "hosts", and besides them only "cache" and "redirects"',
);

export const AUTH_PROFILES = defineSetting({
  name: "PI_FETCH_AUTH_PROFILES",
  description:
    'Hosts that fetch reads with your login, as JSON: {"wiki":{"provider":"wiki","hosts":["wiki.example.com"]}}.',
  schema: v.optional(
    v.pipe(
      v.string(),
      v.parseJson(undefined, "must be JSON"),
      v.record(Name, Profile, "must be a JSON object of profiles"),
      v.transform((profiles) => Object.entries(profiles).map(([name, profile]) => ({ name, ...profile }))),
    ),
    "{}",
  ),
  sends: "your imported cookies to the hosts that it names",
});
export type AuthProfile = v.InferOutput<typeof Profile> & { name: string };

export const COOKIE_BROWSER = defineSetting({
  name: "PI_SEARCH_COOKIE_BROWSER",
  description: `The browser that /reach-setup imports from. By default, the first found of ${BROWSER_NAMES.join(", ")}.`,
  schema: v.optional(v.picklist(BROWSER_NAMES, `must be one of ${BROWSER_NAMES.join(", ")}`)),
});

export const COOKIE_PROFILE = defineSetting({
  name: "NORTHSTAR_COOKIE_PROFILE",
  paths: ["gemini.chromeProfile"],
  description: 'The folder name of the browser profile that /reach-setup imports from, such as "Profile 1".',
  schema: text,
});

export const COOKIE_STALE_MS = defineSetting({
  name: "PI_SEARCH_COOKIE_STALE_MS",
  description: "The age at which using an imported login brings a warning.",
  schema: integer(0, 3650 * DAY_MS, 7 * DAY_MS),
});

export const CDP_ENDPOINT = defineSetting({
  name: "BROWSER_CDP_ENDPOINT",
  description: "Your running browser's loopback debugging endpoint. /reach-setup then imports from there.",
  schema: v.optional(
    v.pipe(
      v.string(),
      v.check(
        (url) =>
          /^(?:http|ws):\/\/(?:127\.0\.0\.1|localhost|\[::1\]):\d+(?:\/|$)/.test(url) && URL.canParse(url),
        "must be a loopback address with a port, such as http://127.0.0.1:9222",
      ),
    ),
  ),
});

export const GEMINI_WEB_ENABLED = defineSetting({
  name: "PI_VISION_GEMINI_WEB_ENABLED",
  aliases: ["PI_ALLOW_BROWSER_COOKIES"],
  paths: ["gemini.allowBrowserCookies"],
  description: "1 enables Gemini Web, so that /reach-setup offers to import your Google login.",
  schema: toggle,
  sends: "your imported Google cookies to Gemini Web",
});

export const cookieSettings = [
  AUTH_PROFILES,
  COOKIE_BROWSER,
  COOKIE_PROFILE,
  COOKIE_STALE_MS,
  CDP_ENDPOINT,
  GEMINI_WEB_ENABLED,
];
