import { mkdir, readdir, readFile, rm, stat, unlink, writeFile } from "node:fs/promises";
import { join } from "node:path";

export interface WindowRef {
  pid: number;
  windowId: number;
}

/** What an action is checked against. It holds hashes, never a window's text. */
export interface WindowState {
  observedAt: number;
  screenshot: { width: number; height: number } | undefined;
  layout: string;
  /** By ref. */
  controls: Record<string, string>;
}

const KEEP_MS = 60_000;

/** Each window's newest state, one file each, so that separate CLI runs agree on it. */
export class States {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Replaces the window's state, and returns the new one's id. */
  async save(window: WindowRef, state: WindowState): Promise<string> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    for (const name of await readdir(this.#folder)) {
      const file = join(this.#folder, name);
      // Another run may have taken the file since it was listed.
      const savedAt = (await stat(file).catch(() => undefined))?.mtimeMs ?? 0;
      if (name.startsWith(prefix(window)) || Date.now() - savedAt > KEEP_MS) await rm(file, { force: true });
    }
    const id = `w_${crypto.randomUUID().slice(0, 8)}`;
    await writeFile(this.#file(window, id), JSON.stringify(state), { mode: 0o600 });
    return id;
  }

  /** Uses the state up. Of two callers with one id, only one can unlink its file. */
  async take(window: WindowRef, id: string): Promise<WindowState | undefined> {
    const file = this.#file(window, id);
    try {
      const saved = await readFile(file, "utf8");
      await unlink(file);
      return JSON.parse(saved);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }

  #file(window: WindowRef, id: string): string {
    return join(this.#folder, prefix(window) + encodeURIComponent(id));
  }
}

function prefix({ pid, windowId }: WindowRef): string {
  return `${pid}-${windowId}-`;
}
