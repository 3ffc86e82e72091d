import { requireCommand } from "../handlers/domains.ts";
import { Failure } from "../runtime/failure.ts";
import { failedResult } from "../runtime/result.ts";
import type { Format } from "./output.ts";
import { domainOverview, overview } from "./overview.ts";
import { flagsOf, type Route, route } from "./route.ts";
import { loadServer } from "./servers/index.ts";
import { styleFor } from "./terminal.ts";

/** Runs one command line and returns its exit code. */
export async function run(argv: string[]): Promise<number> {
  if (argv[0] === "__complete") {
    const { complete } = await import("./complete.ts");
    process.stdout.write(await complete(argv.slice(1)));
    return 0;
  }
  const flags = flagsOf(argv);
  const format: Format = flags.includes("--json") ? "json" : flags.includes("--agent") ? "agent" : "human";
  let commandId = "";
  try {
    const found = route(argv);
    if (found.kind === "overview" || found.help) {
      process.stdout.write(`${await help(found)}\n`);
      return 0;
    }
    commandId = found.kind === "server" ? found.server.words.replace(" ", ".") : found.commandId;
    if (flags.includes("--json") && flags.includes("--agent")) {
      throw new Failure("invalid_input", "--json can't be combined with --agent.", { hint: "Choose one." });
    }
    if (found.kind === "server") {
      const { launch } = await import("./servers/launch.ts");
      return await launch(found.server, found.rest);
    }
    const { execute } = await import("./execute.ts");
    return await execute(commandId, found.rest, format);
  } catch (error) {
    const { print } = await import("./output.ts");
    return print(failedResult(commandId, Failure.from(error)), format);
  }
}

async function help(found: Route): Promise<string> {
  const style = styleFor(process.stdout);
  if (found.kind === "overview") return found.domain ? domainOverview(found.domain, style) : overview(style);
  const { commandHelp } = await import("./help.ts");
  const usage = found.kind === "server" ? loadServer(found.server) : requireCommand(found.commandId);
  return commandHelp(await usage, style);
}
