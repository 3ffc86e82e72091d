import { nearest } from "../handlers/shared/suggest.ts";
import { COMMAND_LINES } from "../handlers/syntax.ts";
import { Failure } from "../runtime/failure.ts";
import { type ServerEntry, servers } from "./servers/index.ts";

export const FORMAT_FLAGS = ["--json", "--agent"];

export type Route =
  | { kind: "command"; commandId: string; rest: string[]; help: boolean }
  | { kind: "server"; server: ServerEntry; rest: string[]; help: boolean }
  | { kind: "overview"; domain?: string };

/** Which command the leading words name, without loading any. */
export function route(argv: readonly string[]): Route {
  const start = argv.findIndex((word) => !["help", "--help", "-h", ...FORMAT_FLAGS].includes(word));
  if (start < 0) return { kind: "overview" };
  const leading = argv.slice(0, start);
  const formats = leading.filter((word) => FORMAT_FLAGS.includes(word));
  const help = leading.includes("help") || flagsOf(argv).some((word) => word === "--help" || word === "-h");
  const words = argv
    .slice(start)
    .map((word, index) => (index === 0 && /^(--version|-v)$/.test(word) ? "version" : word));
  const [first = "", second = ""] = words;

  for (const length of [2, 1]) {
    if (words.length < length) continue;
    const line = words.slice(0, length).join(" ");
    const rest = [...formats, ...words.slice(length)];
    const commandId = COMMAND_LINES.get(line);
    if (commandId) return { kind: "command", commandId, rest, help };
    const server = servers.find((entry) => entry.words === line);
    if (server) return { kind: "server", server, rest, help };
  }
  const lines = [...COMMAND_LINES.keys(), ...servers.map((entry) => entry.words)];
  const isDomain = lines.some((line) => line.startsWith(`${first} `));
  if (isDomain && (second === "" || second.startsWith("-"))) return { kind: "overview", domain: first };

  const typed = isDomain ? `${first} ${second}` : first;
  const meant = nearest(typed, isDomain ? lines : lines.map((line) => line.split(" ")[0] ?? line));
  throw new Failure("unknown_command", `There is no command "${typed}".`, {
    hint: meant
      ? `Did you mean "northstar ${meant}"?`
      : `"northstar ${isDomain ? `${first} ` : ""}--help" lists them.`,
  });
}

/** The words before `--`, after which nothing is a flag. */
export function flagsOf(argv: readonly string[]): string[] {
  return argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined);
}
