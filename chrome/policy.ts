import type { Params } from "./protocol.ts";

/** What Playwright needs to read and operate a page. Cookies, storage, files and other targets are absent. */
const METHODS: Record<string, string> = {
  DOM: "describeNode getBoxModel getContentQuads getFrameOwner resolveNode scrollIntoViewIfNeeded",
  Emulation: "setDefaultBackgroundColorOverride setFocusEmulationEnabled",
  Input: "dispatchDragEvent dispatchKeyEvent dispatchMouseEvent insertText setInterceptDrags",
  Inspector: "enable",
  Log: "enable",
  Network: "enable",
  Page: `addScriptToEvaluateOnNewDocument bringToFront captureScreenshot createIsolatedWorld enable getFrameTree
    getLayoutMetrics getNavigationHistory handleJavaScriptDialog navigate navigateToHistoryEntry reload
    removeScriptToEvaluateOnNewDocument setInterceptFileChooserDialog setLifecycleEventsEnabled`,
  Runtime: "addBinding callFunctionOn enable evaluate getProperties releaseObject runIfWaitingForDebugger",
  Target: "detachFromTarget setAutoAttach",
};

const ALLOWED = new Set(
  Object.entries(METHODS).flatMap(([domain, names]) => names.split(/\s+/).map((name) => `${domain}.${name}`)),
);

/** The other network events carry cookies. */
const NETWORK_EVENTS =
  /^Network\.(requestWillBeSent|requestServedFromCache|responseReceived|loading(Finished|Failed))$/;

export function isAllowed(method: string): boolean {
  return ALLOWED.has(method);
}

/** An event's parameters as the bridge may see them, if it may. */
export function visiblePart(method: string, params: Params): Params | undefined {
  if (!method.startsWith("Network.")) return params;
  return NETWORK_EVENTS.test(method)
    ? { ...params, hasExtraInfo: false, redirectHasExtraInfo: false }
    : undefined;
}

/** Only web pages have one. */
export function hostnameOf(url: string): string | undefined {
  return /^https?:/i.test(url) && URL.canParse(url) ? new URL(url).hostname : undefined;
}

/** Takes the place of a page from another hostname. The sandbox keeps it out of that site's origin. */
export function standIn(url: string, hostname: string | undefined): Params {
  const text = `Not loaded: Northstar's companion stays on ${hostname ?? "one hostname"}. To change sites, navigate to ${url}`;
  return {
    responseCode: 403,
    responseHeaders: [
      { name: "content-type", value: "text/plain" },
      { name: "content-security-policy", value: "sandbox" },
      { name: "x-content-type-options", value: "nosniff" },
      { name: "cache-control", value: "no-store" },
    ],
    body: btoa(text),
  };
}
