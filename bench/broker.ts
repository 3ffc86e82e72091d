import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";
import { type Figure, race, scratchFolder } from "./measure.ts";

const BINARY = "broker/target/release/northstar-broker";
const CLIENTS = 16;
const PER_ROUND = 320;
const ROUNDS = 15;
const PROMPT = "Summarise this paragraph. ".repeat(8);

type Start = (requestId: string) => Promise<unknown>;

/** Plays a host that approves every model and ends no job, so that each commit is an admission. */
async function serve(root: string): Promise<{ pid: number; stop(): Promise<unknown> }> {
  const flags = ["--project-id=bench", `--root-dir=${root}`, "--max-queued=100000", "--token-ttl-ms=3600000"];
  const child = spawn(BINARY, flags, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout });
  const [first] = await once(lines, "line");
  const { pid } = JSON.parse(first) as { pid?: number };
  if (!pid) throw new Error(`The broker didn't start: ${first}`);
  lines.on("line", (line) => {
    const { checkId } = JSON.parse(line) as { checkId?: number };
    if (checkId) child.stdin.write(`${JSON.stringify({ type: "checked", checkId })}\n`);
  });
  return {
    pid,
    stop: () => {
      child.stdin.end();
      return once(child, "exit");
    },
  };
}

/** A session on one kept-alive connection. It writes HTTP by hand, or we would be measuring node:http. */
async function openClient(path: string): Promise<Start> {
  const socket = connect(path).setEncoding("utf8");
  const post = async (route: string, headers: string, payload: object): Promise<string> => {
    const body = JSON.stringify(payload);
    socket.write(`POST /v1/${route} HTTP/1.1\r\n${headers}Content-Length: ${body.length}\r\n\r\n${body}`);
    let reply = "";
    while (!reply.endsWith("}")) reply += (await once(socket, "data"))[0];
    if (!reply.startsWith("HTTP/1.1 200")) throw new Error(reply);
    return reply.slice(reply.indexOf("{"));
  };
  const { token } = JSON.parse(await post("session", "", { clientId: "bench" })) as { token: string };
  let sequence = 0;
  return (requestId) => {
    const headers = `Authorization: Bearer ${token}\r\nX-Sequence: ${++sequence}\r\n`;
    return post("jobs/start", headers, { requestId, model: "local/echo", prompt: PROMPT });
  };
}

function residentMegabytes(pid: number): number {
  return (Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) * 1024) / 1e6;
}

export default async function broker(): Promise<Figure[] | string> {
  if (!existsSync(BINARY)) return "the broker isn't built (npm run build:local)";
  const root = scratchFolder();
  const db = new DatabaseSync(join(root, "bare.db"));
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    CREATE TABLE rows (value TEXT)`);
  const insert = db.prepare("INSERT INTO rows VALUES (?)");

  const { pid, stop } = await serve(root);
  const clients = await Promise.all(
    Array.from({ length: CLIENTS }, () => openClient(join(root, "bench/broker.sock"))),
  );
  const fresh = residentMegabytes(pid);
  const admit = (count: number): Promise<unknown> =>
    Promise.all(
      clients.slice(0, count).map(async (start) => {
        for (let sent = 0; sent < PER_ROUND / count; sent++) await start(crypto.randomUUID());
      }),
    );
  const ms = await race(
    {
      bare: async () => {
        for (let row = 0; row < PER_ROUND; row++) insert.run(crypto.randomUUID());
      },
      one: () => admit(1),
      many: () => admit(CLIENTS),
    },
    ROUNDS,
  );
  const used = residentMegabytes(pid);
  await stop();
  db.close();
  return [
    { measure: "bare fully-synced SQLite commits per second", value: (PER_ROUND * 1000) / ms.bare },
    { measure: "durable admissions from 1 client, times that", value: ms.bare / ms.one },
    {
      measure: `durable admissions from ${CLIENTS} clients, times that`,
      value: ms.bare / ms.many,
      atLeast: 0.5,
    },
    { measure: "idle broker with an empty journal, MB resident", value: fresh, atMost: 15 },
    {
      measure: `idle broker holding all ${2 * PER_ROUND * ROUNDS} jobs, MB resident`,
      value: used,
      atMost: 15,
    },
  ];
}
