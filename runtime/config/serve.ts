import * as v from "valibot";
import { defineSetting } from "./setting.ts";

const TOKEN_RULE = "must be 16 to 512 ASCII characters, with no spaces";

export const SERVE_TOKEN = defineSetting({
  name: "NORTHSTAR_SERVE_TOKEN",
  description: "The bearer token for `northstar serve`. Without it, each start makes and prints a new one.",
  schema: v.optional(v.pipe(v.string(), v.regex(/^[\x21-\x7e]{16,512}$/, TOKEN_RULE))),
  secret: true,
});
