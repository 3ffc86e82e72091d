import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import { parseInput } from "../input.ts";
import { ACTION_NAMES, type ActionName, respell } from "../shared/browser-actions.ts";
import type { Action } from "./action.ts";
import { ACTIONS } from "./actions/index.ts";
import type { Step } from "./perform.ts";

type Fields = Record<string, unknown>;

const Fields = v.record(v.string(), v.unknown());
const JsonFields = v.pipe(v.string(), v.parseJson(), Fields);
export const GivenStep = v.union(
  [v.pipe(v.string(), v.maxLength(200_000, "has a step that is too long")), v.array(v.string()), Fields],
  "must each be an object, or words such as: click e12",
);

/** A step given as an action's input, as that in JSON, or as words like its command line. */
export function parseStep(given: v.InferOutput<typeof GivenStep>): Step {
  const { action, ...fields } = respell(fieldsOf(given));
  const name = actionNamed(action);
  return { name, input: parseInput(ACTIONS[name].input, fields) as Step["input"] };
}

function fieldsOf(given: v.InferOutput<typeof GivenStep>): Fields {
  if (Array.isArray(given)) return fromWords(given);
  if (typeof given !== "string") return given;
  if (!given.trimStart().startsWith("{")) {
    const words = given.matchAll(/"([^"]*)"|'([^']*)'|\S+/g);
    return fromWords([...words].map(([bare, double, single]) => double ?? single ?? bare));
  }
  const parsed = v.safeParse(JsonFields, given);
  if (!parsed.success) throw new Failure("invalid_input", "It is not valid JSON.");
  return parsed.output;
}

function actionNamed(given: unknown): ActionName {
  const name = ACTION_NAMES.find((candidate) => candidate === given);
  if (!name) throw new Failure("invalid_input", `Its action must be one of: ${ACTION_NAMES.join(", ")}.`);
  return name;
}

function fromWords([first, ...words]: string[]): Fields {
  const action = actionNamed(respell({ action: first }).action);
  const { input, positionals = [] }: Action = ACTIONS[action];
  const { properties = {} } = toJsonSchema(input, { errorMode: "ignore" });
  const typeOf = (field: string): unknown => Object(properties[field]).type;
  const fields: Fields = {};
  const waiting = [...positionals];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, negated, flag] = /^--(no-)?([a-z-]+)$/.exec(word) ?? [];
    const field = flag?.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()) ?? waiting.shift();
    if (!field)
      throw new Failure("invalid_input", "It has too many words.", {
        hint: "Put quotes round a value that has spaces.",
      });
    if (typeOf(field) === "boolean") fields[field] = !negated;
    else {
      const value = flag ? words.shift() : word;
      if (value === undefined) throw new Failure("invalid_input", `${word} needs a value.`);
      if (typeOf(field) === "array") {
        fields[field] = [fields[field] ?? [], value].flat();
        waiting.unshift(field);
      } else fields[field] = typeOf(field) === "integer" ? Number(value) : value;
    }
  }
  return { ...fields, action };
}
