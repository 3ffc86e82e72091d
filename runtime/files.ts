import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Authority } from "./authority.ts";
import { Failure, messageOf } from "./failure.ts";

const MODEL_READABLE = /\.(pdf|png|jpe?g|gif|webp|avif|heic|bmp|tiff?|mp4|m4v|mov|mkv|webm|avi|mpe?g)$/i;

export interface LocalFile {
  url: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Local files, as far as one caller's authority reaches. */
export class Files {
  readonly #authority: Authority;
  readonly #resolve: (path: string) => string;

  constructor(authority: Authority, resolve: (path: string) => string) {
    this.#authority = authority;
    this.#resolve = resolve;
  }

  /** False also for a file that the caller may not read, so that its existence stays unknown. */
  async has(path: string): Promise<boolean> {
    return this.#locate(path).then(
      () => true,
      () => false,
    );
  }

  /** `path` may be relative to the working directory, or a `file:` URL. */
  async read(path: string, maxBytes: number): Promise<LocalFile> {
    try {
      const file = await this.#locate(path);
      const stats = await stat(file);
      if (!stats.isFile())
        throw new Failure("unreadable", `${path} is not a file.`, { hint: "Name one file." });
      if (stats.size > maxBytes) {
        throw new Failure("too_large", `${path} has ${stats.size} bytes; the limit is ${maxBytes}.`, {
          hint: "Split it and read the parts.",
        });
      }
      return { url: pathToFileURL(file).href, bytes: await readFile(file) };
    } catch (error) {
      if (error instanceof Failure) throw error;
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") {
        throw new Failure("unreadable", `Can't read ${path}: ${messageOf(error)}.`);
      }
      throw new Failure("not_found", `There is no file at ${path}.`, {
        hint: "Check the path. A web address starts with https://.",
      });
    }
  }

  /** Returns the full path. Only the operator may replace a file. */
  async write(path: string, content: string | Uint8Array): Promise<string> {
    const file = this.#resolve(path);
    const isOperator = this.#authority === "operator";
    try {
      if (!isOperator) await this.#assertMayWrite(file);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content, { flag: isOperator ? "w" : "wx" });
      return file;
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure("unwritable", `Can't write ${path}: ${messageOf(error)}.`, {
        hint: "Choose another path.",
      });
    }
  }

  async #assertMayWrite(file: string): Promise<void> {
    let existing = dirname(file);
    while (!existsSync(existing)) existing = dirname(existing);
    const fromCwd = relative(
      await realpath(this.#resolve(".")),
      join(await realpath(existing), relative(existing, file)),
    );
    const isVisible = !isAbsolute(fromCwd) && fromCwd.split(sep).every((part) => !part.startsWith("."));
    if (this.#authority === "model" && isVisible && /\.(md|json)$/i.test(file)) return;
    throw new Failure(
      "forbidden",
      "A model may write only new .md or .json files under the working directory, outside dot folders.",
    );
  }

  async #locate(path: string): Promise<string> {
    if (this.#authority === "remote") {
      throw new Failure("forbidden", "This caller can't read local files.", { hint: "Give an http(s) URL." });
    }
    const named = this.#resolve(/^file:/i.test(path) ? fileURLToPath(path) : path);
    if (this.#authority === "operator") return realpath(named);
    const cwd = this.#resolve(".");
    assertModelMayRead(named, cwd);
    const target = await realpath(named);
    assertModelMayRead(target, await realpath(cwd));
    return target;
  }
}

function assertModelMayRead(file: string, cwd: string): void {
  const fromCwd = relative(cwd, file);
  if (MODEL_READABLE.test(file) && fromCwd.split(sep)[0] !== ".." && !isAbsolute(fromCwd)) return;
  throw new Failure(
    "forbidden",
    "A model may read only PDFs, images and videos under the working directory.",
    {
      hint: "Give an http(s) URL, or use the agent's own file tool.",
    },
  );
}
