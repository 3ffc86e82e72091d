import * as v from "valibot";
import { defineSetting, integer, type OptionalSetting, type Setting } from "../../config/setting.ts";

export const EXTENSION_ID: OptionalSetting = defineSetting({
  name: "PI_SEARCH_CHROME_EXTENSION_ID",
  description: "The only extension that may connect as the Chrome companion, in place of first-use pairing.",
  schema: v.optional(v.pipe(v.string(), v.regex(/^[a-p]{32}$/, "must be 32 letters from a to p"))),
});

export const PAIRING_SECRET: OptionalSetting = defineSetting({
  name: "PI_SEARCH_CHROME_PAIRING_SECRET",
  description: "The secret that Northstar and the Chrome companion share, in place of a random one.",
  schema: v.optional(v.pipe(v.string(), v.minLength(16, "must have at least 16 characters"))),
  secret: true,
});

export const BRIDGE_PORT: Setting<number> = defineSetting({
  name: "NORTHSTAR_CHROME_BRIDGE_PORT",
  description: "The port on 127.0.0.1 where the Chrome companion connects.",
  schema: integer(1024, 65535, 17319),
});

export const COMPANION_SETTINGS: readonly Setting[] = [EXTENSION_ID, PAIRING_SECRET, BRIDGE_PORT];
