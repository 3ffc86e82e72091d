import * as v from "valibot";
import { wholeNumber } from "../../handlers/shared/fields.ts";
import { defineServer } from "./server.ts";

export default defineServer({
  input: v.strictObject({
    port: v.optional(wholeNumber(0, 65_535, "The port on 127.0.0.1; 0 takes any free one"), 7878),
  }),
  examples: [
    { label: "Print the address and a new bearer token, unless NORTHSTAR_SERVE_TOKEN sets one", input: {} },
    { label: "On any free port", input: { port: 0 } },
  ],

  async run({ port }, stopped) {
    const { serveHttp } = await import("./http-listener.ts");
    await serveHttp(port, stopped);
  },
});
