import { join } from "node:path";
import type { Authority } from "./authority.ts";
import { AGENT_DIR, ALLOW_RANGES, STORE_MAX_MB } from "./config/core.ts";
import { type Environment, loadSettings, resolvePath, stateDir } from "./config/load.ts";
import type { Settings } from "./config/settings.ts";
import { Files } from "./files.ts";
import { createHttpClient } from "./http/client.ts";
import type { HttpClient, HttpOptions, HttpReply, HttpRequest } from "./http/types.ts";
import type { Locked } from "./lockfiles/locked.ts";
import { loadModel, MODEL, type Model } from "./model.ts";
import { version } from "./package.ts";
import type { PdfPort } from "./pdf.ts";
import { Programs } from "./programs.ts";
import type { Attempt, Warning } from "./result.ts";
import { Databases } from "./store/storage.ts";
import { Store } from "./store/store.ts";

export interface RuntimeOptions {
  /** When given, the only environment: neither the process's nor a default `.env` is read. */
  env?: Environment | undefined;
  /** Replaces the HTTP transport, DNS included. URL and literal-address checks still apply. */
  fetch?: HttpOptions["fetch"];
  cwd?: string | undefined;
}

/** What one call brings with it, and passes on to the calls that it makes. */
export interface Call {
  authority: Authority;
  /** Fires on cancellation and at the deadline. */
  signal: AbortSignal;
  progress(message: string): void;
  /** The host's own model, such as Pi's active one. */
  hostModel?: Model | undefined;
  /** Made by another command, with arguments that may come from a page. */
  nested: boolean;
}

/** All that a handler gets from outside. */
export interface Ports extends Call {
  settings: Settings;
  store: Store;
  files: Files;
  programs: Programs;
  http(request: HttpRequest): Promise<HttpReply>;
  isPublicHost: HttpClient["isPublicHost"];
  extractPdf: PdfPort;
  /** The version that the project's lockfile holds for one of these package names. */
  lockedVersion(names: readonly string[]): Promise<Locked | undefined>;
  /** The host's model, or else the one that the operator set, if either exists. */
  model(): Promise<Model | undefined>;
  attempts: Attempt[];
  warnings: Warning[];
  warn(code: string, message: string): void;
}

/** What outlives a call: settings, connections and the store. */
export class Runtime {
  readonly settings: Settings;
  readonly #cwd: string;
  readonly #fetch: HttpOptions["fetch"];
  readonly #databases: Databases;
  #http: HttpClient | undefined;
  #model: Model | undefined;

  static async start({ env, fetch, cwd = process.cwd() }: RuntimeOptions): Promise<Runtime> {
    return new Runtime(await loadSettings(cwd, env), cwd, fetch);
  }

  private constructor(settings: Settings, cwd: string, fetch: HttpOptions["fetch"]) {
    this.settings = settings;
    this.#cwd = cwd;
    this.#fetch = fetch;
    const file = join(stateDir(settings, cwd), "store.db");
    this.#databases = new Databases(file, settings.get(STORE_MAX_MB) * 1024 * 1024);
  }

  portsFor(call: Call): Ports {
    const { settings } = this;
    const warnings = settings.layers.flatMap((layer) => layer.warnings ?? []);
    const warn = (code: string, message: string): void => {
      if (!warnings.some((warning) => warning.message === message)) warnings.push({ code, message });
    };
    return {
      ...call,
      settings,
      store: new Store(this.#databases, warn),
      files: new Files(call.nested ? "remote" : call.authority, (path) =>
        resolvePath(path, settings, this.#cwd),
      ),
      programs: new Programs(settings, call.signal),
      http: (request) => this.#client().request({ ...request, signal: request.signal ?? call.signal }),
      isPublicHost: (url) => this.#client().isPublicHost(url),
      extractPdf: async (...args) => (await import("./pdf.ts")).extractPdf(...args),
      lockedVersion: async (names) =>
        (await import("./lockfiles/locked.ts")).lockedVersion(names, this.#cwd, call.authority),
      model: async () => call.hostModel ?? this.#operatorModel(),
      attempts: [],
      warnings,
      warn,
    };
  }

  close(): void {
    this.#http?.close();
    this.#databases.close();
  }

  async #operatorModel(): Promise<Model | undefined> {
    const name = this.settings.get(MODEL);
    const agentDir = resolvePath(this.settings.get(AGENT_DIR), this.settings, this.#cwd);
    if (name) this.#model ??= await loadModel(name, agentDir);
    return this.#model;
  }

  #client(): HttpClient {
    this.#http ??= createHttpClient({
      fetch: this.#fetch,
      allowRanges: this.settings.get(ALLOW_RANGES),
      variable: (name) => this.settings.find({ name })?.value,
      userAgent: `Mozilla/5.0 (compatible; Northstar/${version})`,
    });
    return this.#http;
  }
}
