import { existsSync, readFileSync } from "node:fs";
import { formatCommandLine } from "../cli/arguments.ts";
import { displayName, type Field, fieldsOf } from "../cli/fields.ts";
import type { Command, Domain } from "../handlers/command.ts";
import { domains, requireCommand } from "../handlers/domains.ts";
import { commandWords } from "../handlers/syntax.ts";

const MARKER = "<!-- `npm run generate` writes the rest. -->";

const skillOf = ({ name }: Domain): string => `skills/${name}/SKILL.md`;

/** Each skill by its path: the advice as written, then what derives from the definitions. */
export async function skillFiles(): Promise<Record<string, string>> {
  const covered = domains.filter((domain) => existsSync(skillOf(domain)));
  const routes = covered.map((domain) => `- \`${skillOf(domain)}\`: ${domain.summary}`);
  const files: Record<string, string> = { "SKILL.md": refreshed("SKILL.md", routes.join("\n")) };
  for (const domain of covered) files[skillOf(domain)] = refreshed(skillOf(domain), await reference(domain));
  return files;
}

function refreshed(path: string, generated: string): string {
  const [written = ""] = readFileSync(path, "utf8").split(MARKER);
  return `${written.trimEnd()}\n\n${MARKER}\n\n${generated}\n`;
}

async function reference({ name, commands }: Domain): Promise<string> {
  const loaded = await Promise.all(Object.keys(commands).map((verb) => requireCommand(`${name}.${verb}`)));
  return [
    "## Commands",
    "Add `--agent` to each call; `--help` explains each flag. If `northstar` is not on PATH, run\n" +
      "`node DIR/../../dist/cli.js`, where DIR is this file's folder.",
    ...loaded.map(entry),
  ].join("\n\n");
}

function entry(command: Command): string {
  const usage = [commandWords(command.id), ...fieldsOf(command).map(syntaxOf)].join(" ");
  const examples = command.examples.map(
    ({ label, input }) => `${formatCommandLine(command, input)} # ${label}`,
  );
  return [`\`${usage}\``, command.summary, "```sh", ...examples, "```"].join("\n");
}

function syntaxOf(field: Field): string {
  const { type, positional, required, schema, flag } = field;
  const name = type === "boolean" && schema.default === true ? `--no-${flag}` : displayName(field);
  const text = schema.enum?.join("|") ?? "TEXT";
  const value = { boolean: "", number: " N", list: " A,B", repeated: " TEXT", string: ` ${text}` }[type];
  const many = type === (positional ? "list" : "repeated") ? "..." : "";
  const written = positional ? name : name + value;
  return (required ? written : `[${written}]`) + many;
}
