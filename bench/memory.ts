import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createApp } from "../handlers/app.ts";
import { callCommand } from "../handlers/client.ts";
import { type Figure, scratchFolder } from "./measure.ts";

const READS = 5000;
/** Private and failed reads first fill the store that is kept in memory, up to its cap of 64 MB. */
const WARM_UP_READS = 2000;
const prose = (seed: string): string => `The writer of ${seed} appends a frame to the log. `.repeat(20);

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc") as () => void;

async function settledMemory(): Promise<NodeJS.MemoryUsage> {
  for (let pass = 0; pass < 3; pass++) {
    collect();
    await sleep(100);
  }
  return process.memoryUsage();
}

export default async function memory(): Promise<Figure[]> {
  const server = createServer(({ url = "" }, response) => {
    if (url.startsWith("/reset")) return void response.destroy();
    if (url.startsWith("/repos/")) {
      const [, , , name, part] = url.split(/[/?]/);
      const body = `${prose(url)}\n\n`.repeat(150);
      const repository = {
        full_name: `team/${name}`,
        private: true,
        size: 1,
        stargazers_count: 0,
        forks_count: 0,
        default_branch: "main",
        html_url: `https://github.com/team/${name}`,
      };
      const issue = {
        number: 1,
        title: name,
        body,
        state: "open",
        html_url: `${repository.html_url}/issues/1`,
        comments: 0,
        labels: [],
        created_at: "2026-01-01T00:00:00Z",
        updated_at: "2026-01-01T00:00:00Z",
      };
      response.setHeader("content-type", "application/json");
      return void response.end(JSON.stringify(url.includes("/comments") ? [] : part ? issue : repository));
    }
    response.writeHead(url.startsWith("/missing") ? 404 : 200, { "content-type": "text/html" });
    response.end(`<title>${url}</title><article>${`<p>${prose(url)}</p>`.repeat(30)}</article>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const home = scratchFolder();
  const env = { HOME: home, NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32", NORTHSTAR_BASE_URL_GITHUB: origin };
  const app = createApp({ cwd: home, env: { ...env, GITHUB_TOKEN: "token-12345" } });

  async function read(from: number, to: number): Promise<void> {
    for (let id = from; id < to; id += 4) {
      const results = await Promise.all([
        callCommand(app, "fetch.read", { url: `${origin}/page/${id}` }),
        callCommand(app, "github.issues", { repo: `team/r${id}`, number: 1 }),
        callCommand(app, "fetch.read", { url: `${origin}/missing/${id}` }),
        callCommand(app, "fetch.read", { url: `${origin}/reset/${id}` }),
      ]);
      const endings = results.map(({ error }) => error?.code ?? "ok");
      if (String(endings) !== "ok,ok,not_found,network_error")
        throw new Error(`The reads ended as ${JSON.stringify(results.map(({ error }) => error))}.`);
    }
  }

  await read(0, WARM_UP_READS);
  const before = await settledMemory();
  await read(WARM_UP_READS, WARM_UP_READS + READS);
  const after = await settledMemory();
  await app.close();
  server.close();
  return [
    { measure: "reads: stored, private, missing and reset in turn", value: READS },
    { measure: "heap after ÷ before", value: after.heapUsed / before.heapUsed, atMost: 1.1 },
    { measure: "resident memory after ÷ before", value: after.rss / before.rss, atMost: 1.15 },
    { measure: "heap after, MB", value: after.heapUsed / 2 ** 20 },
    { measure: "resident memory after, MB", value: after.rss / 2 ** 20 },
  ];
}
