import { Failure } from "../runtime/failure.ts";
import type { Ports } from "../runtime/ports.ts";

const OPERATOR_CHOOSES = "the operator chooses that";
export const IGNORED_FIELDS: ReadonlyMap<string, string> = new Map([
  ["provider", OPERATOR_CHOOSES],
  ["providers", OPERATOR_CHOOSES],
  ["model", OPERATOR_CHOOSES],
  ["combine", OPERATOR_CHOOSES],
  ["knowledge", "the kg tool does that"],
]);

/** Refuses a command that the caller may not run, and returns its input less what only the operator may choose. */
export async function admit(commandId: string, given: unknown, ports: Ports): Promise<unknown> {
  if (ports.authority === "operator") return given;
  if (!ports.nested) await assertBehindEnabledTool(commandId, ports);
  if (typeof given !== "object" || given === null || Array.isArray(given)) return given;
  const fields = Object.entries(given).filter(([name, value]) => {
    const reason = IGNORED_FIELDS.get(name);
    if (reason && value !== undefined) ports.warn("ignored_argument", `\`${name}\` was ignored: ${reason}.`);
    return !reason;
  });
  return Object.fromEntries(fields);
}

async function assertBehindEnabledTool(commandId: string, { settings }: Ports): Promise<void> {
  const { enabledTools } = await import("./tools/index.ts");
  const tools = await enabledTools(settings);
  if (tools.some(({ commands }) => commands.includes(commandId))) return;
  throw new Failure("forbidden", `No enabled tool offers ${commandId} to this caller.`, {
    hint: "The operator enables tools by name in PI_SEARCH_NATIVE_TOOLS.",
  });
}
