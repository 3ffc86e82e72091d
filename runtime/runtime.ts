import { join } from "node:path";
import type { AgentRuns } from "./agent-runs.ts";
import type { Authority } from "./authority.ts";
import type { BrokerClient } from "./broker/client.ts";
import type { Project } from "./broker/settings.ts";
import { type BrowserPort, Browsers } from "./browser/port.ts";
import { Ledger } from "./budgets/ledger.ts";
import { ALLOW_RANGES, STATE_DIR, STORE_MAX_MB } from "./config/core.ts";
import { type Environment, knowsAgentDir, loadSettings } from "./config/load.ts";
import { type Places, placesOf, resolvePath } from "./config/places.ts";
import type { Settings } from "./config/settings.ts";
import type { Login } from "./cookies/login.ts";
import { Desktop, type DesktopPort } from "./desktop/desktop.ts";
import { Files } from "./files.ts";
import { createHttpClient } from "./http/client.ts";
import { concealProxyLogins } from "./http/proxy.ts";
import type { HttpClient, HttpOptions, HttpReply, HttpRequest } from "./http/types.ts";
import type { Locked } from "./lockfiles/locked.ts";
import {
  chosenModel,
  loadModel,
  type Model,
  type ModelChoice,
  type OpenModel,
  type Steerer,
  steerer,
} from "./model.ts";
import { version } from "./package.ts";
import type { PdfPort } from "./pdf.ts";
import type { Preferences } from "./preferences.ts";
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
  /** The host's way to the operator's steering model. Where there is one, `hostModel` never steers. */
  openSteeringModel?: OpenModel | undefined;
  /** Keeps `model()` from giving one, for a caller that counts its own model calls. */
  withoutModel?: boolean | undefined;
  /** Asks a person, where there is one. */
  confirm?: ((question: string) => Promise<boolean>) | undefined;
  /** Made by another command, with arguments that may come from a page. */
  nested: boolean;
}

/** All that a handler gets from outside. */
export interface Ports extends Call {
  settings: Settings;
  places: Places;
  store: Store;
  ledger: Ledger;
  files: Files;
  programs: Programs;
  browser: BrowserPort;
  http(request: HttpRequest): Promise<HttpReply>;
  isPublicHost: HttpClient["isPublicHost"];
  extractPdf: PdfPort;
  /** Cua Driver, started on first use. Throws unless desktop control is switched on. */
  desktop(): Promise<DesktopPort>;
  /** A client of the project's broker. It never starts one. */
  broker(project: Project): Promise<BrokerClient>;
  /** The cookies that the user imported for a provider. A remote caller gets none. */
  login(provider: string): Promise<Login | undefined>;
  /** The version that the project's lockfile holds for one of these package names. */
  lockedVersion(names: readonly string[]): Promise<Locked | undefined>;
  /** The host's model, or else the one that the operator set, if either exists. */
  model(): Promise<Model | undefined>;
  /** The model that steers the research agent, if one may, and why or why not. */
  steering(): Promise<Steerer>;
  agentRuns(): Promise<AgentRuns>;
  attempts: Attempt[];
  warnings: Warning[];
  warn(code: string, message: string): void;
}

/** An edit to a settings file takes effect after this long at most. */
const SETTINGS_MAX_AGE_MS = 5000;
let settingsEdition = 0;

/** Makes every runtime in this process read its settings again at its next call. */
export function expireSettings(): void {
  settingsEdition++;
}

/** What outlives a call: settings, connections, the store and the ledger. */
export class Runtime {
  readonly #options: RuntimeOptions;
  readonly #places: Places;
  readonly #databases: Databases;
  readonly #ledger: Ledger;
  readonly #desktop: Desktop;
  readonly #browsers: Browsers;
  /** By allowed ranges, so that a connection never outlives its permission. */
  readonly #clients = new Map<string, HttpClient>();
  #settings: Settings;
  #loadedAt = Date.now();
  #edition = settingsEdition;
  #model: Model | undefined;

  static async start(options: RuntimeOptions): Promise<Runtime> {
    const { env, cwd = process.cwd() } = options;
    const settings = await loadSettings(cwd, env);
    return new Runtime(settings, placesOf(settings, cwd), options);
  }

  private constructor(settings: Settings, places: Places, options: RuntimeOptions) {
    this.#settings = settings;
    this.#places = places;
    this.#options = options;
    this.#browsers = new Browsers({ sharesNetwork: !options.fetch });
    this.#desktop = new Desktop(places.stateDir);
    this.#databases = new Databases(
      join(places.stateDir, "store.db"),
      settings.get(STORE_MAX_MB) * 1024 * 1024,
    );
    const oldLedger =
      !options.env || knowsAgentDir(settings)
        ? join(places.agentDir, "cache", "pi-tools", "usage.json")
        : undefined;
    this.#ledger = new Ledger(join(places.stateDir, "usage.db"), oldLedger);
  }

  async refreshed(): Promise<Runtime> {
    const edition = settingsEdition;
    if (edition === this.#edition && Date.now() - this.#loadedAt < SETTINGS_MAX_AGE_MS) return this;
    this.#settings = await loadSettings(this.#places.cwd, this.#options.env);
    this.#loadedAt = Date.now();
    this.#edition = edition;
    return this;
  }

  portsFor(call: Call): Ports {
    const settings = this.#settings;
    concealProxyLogins(settings);
    const warnings = settings.layers.flatMap((layer) => layer.warnings ?? []);
    const warn = (code: string, message: string): void => {
      if (!warnings.some((warning) => warning.message === message)) warnings.push({ code, message });
    };
    return {
      ...call,
      settings,
      places: this.#places,
      ledger: this.#ledger,
      store: new Store(this.#databases, warn),
      files: new Files(call.nested ? "remote" : call.authority, (path) =>
        resolvePath(path, settings, this.#places.cwd),
      ),
      programs: new Programs(settings, call.signal),
      browser: this.#browsers.portFor(settings, call.signal, warn),
      http: (request) =>
        this.#client(settings).request({ ...request, signal: request.signal ?? call.signal }),
      isPublicHost: (url) => this.#client(settings).isPublicHost(url),
      extractPdf: async (...args) => (await import("./pdf.ts")).extractPdf(...args),
      login: async (provider) =>
        (await import("./cookies/jar.ts")).openLogin(provider, {
          ...call,
          settings,
          places: this.#places,
          warn,
        }),
      desktop: () => this.#desktop.open(settings, call.signal),
      broker: async (project) =>
        (await import("./broker/client.ts")).clientFor(project, settings, this.#places.cwd, call.signal),
      lockedVersion: async (names) =>
        (await import("./lockfiles/locked.ts")).lockedVersion(names, this.#places.cwd, call.authority),
      model: async () => (call.withoutModel ? undefined : (call.hostModel ?? this.#operatorModel(settings))),
      steering: async () =>
        steerer(settings, await this.#preferences(settings), {
          own: call.openSteeringModel ? undefined : call.hostModel,
          open: call.openSteeringModel ?? ((choice) => this.#open(choice)),
        }),
      agentRuns: async () => new (await import("./agent-runs.ts")).AgentRuns(this.#places.stateDir),
      attempts: [],
      warnings,
      warn,
    };
  }

  async close(): Promise<void> {
    for (const client of this.#clients.values()) client.close();
    this.#databases.close();
    this.#ledger.close();
    void this.#desktop.close();
    await this.#browsers.close();
  }

  async #operatorModel(settings: Settings): Promise<Model | undefined> {
    const choice = chosenModel(settings, await this.#preferences(settings));
    return choice && this.#open(choice);
  }

  async #open(choice: ModelChoice): Promise<Model> {
    if (this.#model?.name !== choice.name) this.#model = await loadModel(choice, this.#places.agentDir);
    return this.#model;
  }

  async #preferences(settings: Settings): Promise<Preferences> {
    const { readPreferences } = await import("./preferences.ts");
    // An embedder's own environment must lead to the file, or the user's model would be called unasked.
    const mayRead =
      !this.#options.env ||
      settings.find(STATE_DIR) ||
      settings.find({ name: "HOME", aliases: ["USERPROFILE"] });
    return mayRead ? readPreferences(this.#places.stateDir) : {};
  }

  #client(settings: Settings): HttpClient {
    const allowRanges = settings.get(ALLOW_RANGES);
    const client =
      this.#clients.get(String(allowRanges)) ??
      createHttpClient({
        fetch: this.#options.fetch,
        allowRanges,
        variable: (name) => this.#settings.find({ name })?.value,
        userAgent: `Mozilla/5.0 (compatible; Northstar/${version})`,
      });
    this.#clients.set(String(allowRanges), client);
    return client;
  }
}
