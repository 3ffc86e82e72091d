import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../replace-file.ts";

/** An approval is an empty file named by the hash of a path and its content, so any edit withdraws it. */
function approvalOf(stateDir: string, file: string, text: string): string {
  return join(stateDir, "approved", hash("sha256", `${file}\0${text}`));
}

export function isApproved(stateDir: string, file: string, text: string): boolean {
  return existsSync(approvalOf(stateDir, file, text));
}

export function approve(stateDir: string, file: string, text: string): void {
  replaceFile(approvalOf(stateDir, file, text), "", { isPrivate: true });
}
