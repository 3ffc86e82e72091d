import type { Command } from "../handlers/command.ts";

/** What flags and help derive from. `id` is a command's id, or the words that name a server. */
export type Usage<Input = unknown, Given = Record<string, unknown>> = { id: string } & Pick<
  Command<Input, unknown, Given>,
  "summary" | "input" | "examples" | "cli"
>;
