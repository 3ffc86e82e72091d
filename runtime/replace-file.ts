import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { Failure, messageOf } from "./failure.ts";

/** Readers see the old content or the new, never a part. */
export function replaceFile(
  file: string,
  content: Uint8Array | string,
  { isPrivate }: { isPrivate: boolean },
): void {
  try {
    const target = linkTarget(file);
    const oldMode = fs.statSync(target, { throwIfNoEntry: false })?.mode;
    if (oldMode !== undefined) fs.accessSync(target, fs.constants.W_OK);
    fs.mkdirSync(dirname(target), { recursive: true, mode: isPrivate ? 0o700 : 0o777 });
    const draft = `${target}.${randomUUID()}.tmp`;
    try {
      fs.writeFileSync(draft, content, { flag: "wx", mode: isPrivate ? 0o600 : 0o666, flush: true });
      if (oldMode !== undefined && !isPrivate) fs.chmodSync(draft, oldMode);
      fs.renameSync(draft, target);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  } catch (error) {
    throw unwritable(file, error);
  }
}

export function unwritable(file: string, error: unknown): Failure {
  return new Failure("unwritable", `Can't write ${file}: ${messageOf(error)}.`, {
    hint: "Check that its disk has room, and that you may write to it and to its folder.",
  });
}

/** Also follows a link whose target does not exist yet. */
export function linkTarget(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)));
}
