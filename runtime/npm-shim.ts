import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * The script behind one of the `.cmd` files that npm installs on Windows. Only `cmd.exe` can run the file itself,
 * and it would read the arguments as commands.
 */
export function scriptOfShim(shim: string): string | undefined {
  const text = readFileSync(shim, "utf8");
  const script = /"%dp0%\\([^"]+)" %\*/.exec(text)?.[1];
  return script && text.includes('"_prog=node"') ? join(dirname(shim), ...script.split("\\")) : undefined;
}
