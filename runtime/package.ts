import { sep } from "node:path";
import { fileURLToPath } from "node:url";

const FROM_SOURCE = import.meta.url.endsWith(".ts");
const ROOT = new URL(import.meta.url.replace(/\/(runtime|dist(\/chunks)?)\/[^/]+$/, "/"));

export const packageRoot: string = fileURLToPath(ROOT);

/** True where an upgrade replaces the package's folder: under npm's `node_modules` or Pi's `git`. */
export const isInstalledCopy: boolean = packageRoot
  .split(sep)
  .some((folder) => folder === "node_modules" || folder === "git");

/** The entry file of `runtime/workers/NAME.worker.ts`, in source or as built. */
export function workerUrl(name: string): URL {
  return new URL(FROM_SOURCE ? `runtime/workers/${name}.worker.ts` : `dist/${name}.worker.js`, ROOT);
}
