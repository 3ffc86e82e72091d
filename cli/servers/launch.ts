import { parseInput } from "../../handlers/input.ts";
import { mapStrings } from "../../handlers/shared/text.ts";
import { Failure } from "../../runtime/failure.ts";
import { exampleHint, parseArguments } from "../arguments.ts";
import { fieldsOf, withFlagNames } from "../fields.ts";
import { EXIT_INTERRUPTED } from "../terminal.ts";
import { loadServer, type ServerEntry } from "./index.ts";

/** Runs a server until it ends or a signal stops it, and returns the exit code. */
export async function launch(entry: ServerEntry, args: string[]): Promise<number> {
  const server = await loadServer(entry);
  const fields = fieldsOf(server);
  const given = parseArguments(args, fields);

  let exitCode = 0;
  const stopped = new Promise<void>((stop) => {
    process.once("SIGTERM", () => stop());
    process.once("SIGINT", () => {
      exitCode = EXIT_INTERRUPTED;
      stop();
    });
  });
  try {
    await server.run(parseInput(server.input, given), stopped);
    return exitCode;
  } catch (error) {
    const failure = Failure.from(error);
    const { message, hint = failure.code === "invalid_input" ? exampleHint(server) : undefined } = failure;
    throw failure.with(mapStrings({ message, hint }, (text) => withFlagNames(text, fields)));
  }
}
