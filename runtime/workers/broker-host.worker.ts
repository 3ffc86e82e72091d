import module from "node:module";
import { type Hosting, hostBroker } from "../broker/host.ts";
import { wireErrorOf } from "../broker/protocol.ts";

/* The host as Pi runs it: it prints `{}` once ready or `{error}`, and stops when Pi closes its stdin or dies. */

module.enableCompileCache?.();

const hosting: Hosting = JSON.parse(process.argv[2] ?? "");
const stopped = new Promise<void>((stop) => process.stdin.on("end", stop).resume());
const report = (news: object): void => console.log(JSON.stringify(news));

await hostBroker(hosting, stopped, () => report({})).catch((error: unknown) =>
  report({ error: wireErrorOf(error) }),
);
process.stdin.destroy();
