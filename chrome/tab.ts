/// <reference types="chrome" />
import { hostnameOf, isAllowed, standIn, visiblePart } from "./policy.ts";
import type { CdpCommand, FromExtension, Params } from "./protocol.ts";

const BLANK = "about:blank";

interface Owner {
  post(message: FromExtension): void;
  /** The user pressed Cancel in the browser's debugging bar. */
  onCancel(): void;
}

/** The one tab that the companion opened, kept on the hostname that it was last told to navigate to. */
export class Tab {
  readonly #tabId: number;
  readonly #owner: Owner;
  readonly #stoodIn = new Set<string>();
  /** Also the id of its session, and of its main frame. */
  targetId = "";
  isOpen = true;
  #hostname: string | undefined;
  #navigations = 0;

  static async open(owner: Owner): Promise<Tab> {
    // In a window of its own it keeps drawing, and takes nobody's focus.
    const window = await chrome.windows.create({ url: BLANK, focused: false });
    const tabId = window?.tabs?.[0]?.id;
    if (tabId === undefined) throw new Error("The browser opened no tab.");
    const tab = new Tab(tabId, owner);
    await tab.#attach().catch(async (error: unknown) => {
      await tab.close();
      throw error;
    });
    return tab;
  }

  private constructor(tabId: number, owner: Owner) {
    this.#tabId = tabId;
    this.#owner = owner;
  }

  async run({ method, params = {}, sessionId }: CdpCommand): Promise<unknown> {
    if (!isAllowed(method)) throw new Error(`The Chrome companion does not offer ${method}.`);
    const child = sessionId === this.targetId ? undefined : sessionId;
    if (method !== "Page.navigate") return this.#send(method, params, child);

    const hostname = hostnameOf(String(params.url));
    if (!hostname && params.url !== BLANK) throw new Error("The Chrome companion opens only http(s) URLs.");
    if (!child && (params.frameId ?? this.targetId) === this.targetId) this.#hostname = hostname;
    this.#navigations++;
    return this.#send(method, params, child).finally(() => this.#navigations--);
  }

  async close(): Promise<void> {
    this.#forget();
    await chrome.tabs.remove(this.#tabId).catch(() => {});
  }

  /** Leaves the page to the user. */
  async detach(): Promise<void> {
    this.#forget();
    await chrome.debugger.detach({ tabId: this.#tabId }).catch(() => {});
  }

  async #attach(): Promise<void> {
    chrome.debugger.onEvent.addListener(this.#onEvent);
    chrome.debugger.onDetach.addListener(this.#onDetach);
    await chrome.debugger.attach({ tabId: this.#tabId }, "1.3");
    await this.#confine();
    const { targetInfo } = (await this.#send("Target.getTargetInfo")) as { targetInfo: { targetId: string } };
    this.targetId = targetInfo.targetId;
    this.#emit("Target.attachedToTarget", {
      sessionId: this.targetId,
      targetInfo,
      waitingForDebugger: false,
    });
  }

  /** Pauses every request for a document, redirects included. A service worker would answer them unseen. */
  async #confine(child?: string): Promise<void> {
    await this.#send("Network.enable", {}, child);
    await this.#send("Network.setBypassServiceWorker", { bypass: true }, child);
    await this.#send("Fetch.enable", { patterns: [{ resourceType: "Document" }] }, child);
  }

  readonly #onEvent = (
    source: chrome.debugger.DebuggerSession,
    method: string,
    params: object = {},
  ): void => {
    // A command fails here only when its frame or request has gone.
    if (source.tabId === this.#tabId)
      this.#handle(method, params as Params, source.sessionId).catch(() => {});
  };

  async #handle(method: string, params: Params, child: string | undefined): Promise<void> {
    if (method === "Fetch.requestPaused") return this.#decide(params, child);
    if (method === "Target.attachedToTarget") {
      const { sessionId, targetInfo } = params as { sessionId: string; targetInfo: { type: string } };
      if (targetInfo.type === "iframe") await this.#confine(sessionId);
    }
    if (method === "Page.frameNavigated") this.#afterNavigation(params);
    if (method === "Page.windowOpen") {
      const text =
        "The page asked for a new tab, which the Chrome companion can't see. Navigate to the link's URL.";
      this.#owner.post({ type: "notice", text });
    }
    const visible = visiblePart(method, params);
    if (visible) this.#emit(method, visible, child ?? this.targetId);
  }

  async #decide({ requestId, request }: Params, child: string | undefined): Promise<void> {
    const { url } = request as { url: string };
    if (this.#hostname && hostnameOf(url) === this.#hostname) {
      this.#stoodIn.delete(url);
      await this.#send("Fetch.continueRequest", { requestId }, child);
    } else {
      this.#stoodIn.add(url);
      await this.#send("Fetch.fulfillRequest", { requestId, ...standIn(url, this.#hostname) }, child);
    }
  }

  /** A page from the history cache, or a file that the user opens here, arrives without a request. */
  #afterNavigation({ frame, type }: Params): void {
    const { id, url } = frame as { id: string; url: string };
    if (id !== this.targetId || this.#navigations > 0) return;
    const hostname = hostnameOf(url.replace(/^blob:/, ""));
    const isAtHome = hostname ? hostname === this.#hostname : /^(about|chrome-error):/.test(url);
    const isRestored = type === "BackForwardCacheRestore";
    if (!isAtHome && (isRestored || !this.#stoodIn.has(url))) {
      this.#owner.post({ type: "notice", text: "The tab left its hostname, so the companion blanked it." });
      this.#send("Page.navigate", { url: BLANK }).catch(() => this.close());
    } else if (isRestored) {
      // A restored page fires no load events, and Playwright would wait for them.
      this.#send("Page.reload").catch(() => {});
    }
  }

  readonly #onDetach = ({ tabId }: chrome.debugger.Debuggee, reason: string): void => {
    if (tabId !== this.#tabId) return;
    this.#forget();
    if (reason === "canceled_by_user") this.#owner.onCancel();
  };

  #forget(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    chrome.debugger.onEvent.removeListener(this.#onEvent);
    chrome.debugger.onDetach.removeListener(this.#onDetach);
    this.#emit("Target.detachedFromTarget", { sessionId: this.targetId, targetId: this.targetId });
  }

  #send(method: string, params: Params = {}, sessionId?: string): Promise<unknown> {
    return chrome.debugger.sendCommand(
      { tabId: this.#tabId, ...(sessionId && { sessionId }) },
      method,
      params,
    );
  }

  #emit(method: string, params: Params, sessionId?: string): void {
    this.#owner.post({ type: "cdp", message: { method, params, sessionId } });
  }
}
