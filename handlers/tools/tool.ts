import type { Step } from "../command.ts";

/** The subset of JSON Schema that every model provider accepts. */
export interface Parameter {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description?: string;
  enum?: readonly string[];
  items?: Parameter;
}

export type Arguments = Record<string, unknown>;

/** A model-facing tool: a name and parameters for commands, which do the validating and the work. */
export interface Tool {
  name: string;
  label: string;
  description: string;
  /** One line for the host's system prompt. */
  promptSnippet: string;
  parameters: Record<string, Parameter>;
  required?: readonly string[];
  /** Enabling the tool opens these to a model. */
  commands: readonly string[];
  /** `room` is how many characters of content the result can hold. */
  toCall(given: Arguments, room: number): Pick<Step, "commandId" | "input">;
}
