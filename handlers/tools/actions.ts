import { Failure } from "../../runtime/failure.ts";
import type { Parameter, Tool } from "./tool.ts";

/** For a tool whose `action` names a verb of one domain. */
export function byAction(
  domain: string,
  verbs: readonly string[],
): { action: Parameter; mapping: Required<Pick<Tool, "required" | "commands" | "toCall" | "fromCall">> } {
  return {
    action: { type: "string", enum: verbs },
    mapping: {
      required: ["action"],
      commands: verbs.map((verb) => `${domain}.${verb}`),
      toCall({ action, ...input }) {
        if (verbs.some((verb) => verb === action)) return { commandId: `${domain}.${action}`, input };
        throw new Failure("invalid_input", `\`action\` must be one of: ${verbs.join(", ")}.`);
      },
      fromCall: ({ commandId, input }) => ({ action: commandId.slice(domain.length + 1), ...input }),
    },
  };
}
