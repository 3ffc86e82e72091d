import { oneLine, shorten } from "../shared/text.ts";

export interface Row {
  depth: number;
  ref: number | undefined;
  role: string;
  /** Its quoted name and value, and any states. */
  text: string;
}

const MAX_ROW_CHARS = 500;
const MAX_TREE_CHARS = 12_000;
const ROW = /^( *)- (?:\[(\d+)\] )?([^"=[\n]*)(?:= )?(.*)$/s;

export const isSecret = (role: string): boolean => /password|secure/i.test(role);

/** The driver's outline. Only this form has the static text: its structured one lists controls alone. */
export function parseTree(outline: string): Row[] {
  return outline.split(/\n(?= *- )/).flatMap((source) => {
    const [, indent, ref, role = "", rest = ""] = ROW.exec(source) ?? [];
    if (indent === undefined) return [];
    const text = oneLine(rest)
      .replace(/ ?\[actions=\[[^\]]*\]\]$/, "")
      .replace(/^(".*") value=\1/, "$1");
    return {
      depth: indent.length,
      ref: ref === undefined ? undefined : Number(ref),
      role: role.trim(),
      text: isSecret(role) ? "(hidden)" : text,
    };
  });
}

export function renderTree(rows: readonly Row[]): { tree: string; cut: boolean } {
  const ancestors: number[] = [];
  let tree = "";
  let cut = false;
  for (const { depth, ref, role, text } of rows) {
    // One space a level, leaving out the unnamed containers that the driver still indents for.
    while ((ancestors.at(-1) ?? -1) >= depth) ancestors.pop();
    const label = `${ref === undefined ? "" : `[${ref}] `}${role} ${shorten(text, MAX_ROW_CHARS)}`;
    const line = `${" ".repeat(ancestors.length)}${label.trimEnd()}\n`;
    if (tree.length + line.length > MAX_TREE_CHARS) return { tree: tree.trimEnd(), cut: true };
    cut ||= text.length > MAX_ROW_CHARS;
    tree += line;
    ancestors.push(depth);
  }
  return { tree: tree.trimEnd(), cut };
}
