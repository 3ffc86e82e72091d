import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { type Figure, race, scratchFolder } from "./measure.ts";

const SECTION = `<h2>Section</h2><p>${'Words of prose, with <a href="/a">a link</a> and <code>code</code>. '.repeat(10)}</p>`;
const PAGE = `<!doctype html><title>Page</title><nav>${'<a href="/n">Menu</a>'.repeat(100)}</nav><main>${SECTION.repeat(70)}</main>`;

export default async function startup(): Promise<Figure[]> {
  const server = createServer((_, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(PAGE),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = { HOME: scratchFolder(), NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32" };
  const node = (...args: string[]): Promise<unknown> => promisify(execFile)(process.execPath, args, { env });

  let page = 0;
  const ms = await race(
    {
      bare: () => node("-e", "0"),
      help: () => node("dist/cli.js", "--help"),
      fetch: () => node("dist/cli.js", "fetch", `${origin}/${page++}`),
    },
    31,
  );
  server.close();
  return [
    { measure: "node -e 0, ms", value: ms.bare },
    { measure: "--help, times that", value: ms.help / ms.bare, atMost: 1.5 },
    { measure: "fetch of a new 50 kB page, times that", value: ms.fetch / ms.bare, atMost: 6 },
  ];
}
