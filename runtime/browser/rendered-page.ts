import type { Page, Request } from "playwright-core";
import { Failure } from "../failure.ts";
import type { BrowserSession } from "./session.ts";

export interface RenderedPage {
  url: string;
  status: number;
  html: string;
  /** False if it was still loading or changing when the time was up. */
  settled: boolean;
}

export interface RenderOptions {
  /** Covers loading and waiting. */
  timeoutMs: number;
  maxChars: number;
  /** Whether a quiet page is worth returning, or may yet fill itself from a timer. */
  hasContent(page: RenderedPage): Promise<boolean>;
}

const POLL_MS = 100;
const QUIET_MS = 500;
const EMPTY_QUIET_MS = 3000;
const MAX_SETTLE_MS = 10_000;
const AWAITED_RESOURCES = ["document", "script", "fetch", "xhr"];

/** Digits are left out, so that a clock or a counter is no change. */
const TEXT_LENGTH = String.raw`(document.body?.innerText ?? "").replace(/\d/g, "").length`;

/** The document as it is shown: open shadow trees in place, and nothing meant for browsers without scripts. */
const FLATTENED_HTML = `(() => {
  const inert = document.implementation.createHTMLDocument("");
  const copy = (node) => {
    const clone = inert.importNode(node, false);
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes)
      if (child.nodeName !== "NOSCRIPT") clone.appendChild(copy(child));
    return clone;
  };
  return copy(document.documentElement).outerHTML;
})()`;

/** Loads a page and returns its HTML once its scripts have done their work. */
export async function renderPage(
  session: BrowserSession,
  url: string,
  options: RenderOptions,
): Promise<RenderedPage> {
  // A script that never yields would hold up every question to its page.
  const { promise: late, reject } = Promise.withResolvers<never>();
  const deadline = setTimeout(
    () => reject(new Failure("timeout", "It did not finish loading in time.")),
    options.timeoutMs,
  );
  return Promise.race([load(session, url, options), late]).finally(() => clearTimeout(deadline));
}

async function load(session: BrowserSession, url: string, options: RenderOptions): Promise<RenderedPage> {
  const lastChance = Date.now() + options.timeoutMs * 0.8;
  const page = await session.context.newPage();
  const traffic = watchTraffic(page);
  await session.goto(page, url, { waitUntil: "domcontentloaded", timeout: 0 });
  const end = Math.min(lastChance, Date.now() + MAX_SETTLE_MS);

  let [length, quietSince, patience] = [-1, Date.now(), QUIET_MS];
  for (;;) {
    await page.waitForTimeout(POLL_MS);
    const failure = session.navigationFailure(page);
    if (failure) throw failure;
    const latest = await page.evaluate<number>(TEXT_LENGTH).catch(() => Number.NaN);
    if (latest !== length || traffic.pending.size > 0)
      [length, quietSince, patience] = [latest, Date.now(), QUIET_MS];
    const settled = Date.now() - quietSince >= patience;
    if (!settled && Date.now() < end) continue;

    // It fails while one document replaces another.
    const html = await page
      .evaluate<string>(`${FLATTENED_HTML}.slice(0, ${options.maxChars})`)
      .catch(() => "");
    if (html === "" || session.navigationFailure(page)) continue;
    const rendered = { url: page.url(), status: traffic.status, html, settled };
    if (!settled || patience === EMPTY_QUIET_MS || (await options.hasContent(rendered))) return rendered;
    patience = EMPTY_QUIET_MS;
  }
}

function watchTraffic(page: Page): { pending: Set<Request>; status: number } {
  const traffic = { pending: new Set<Request>(), status: 200 };
  page
    .on("request", (request) => {
      if (AWAITED_RESOURCES.includes(request.resourceType())) traffic.pending.add(request);
    })
    .on("requestfinished", (request) => traffic.pending.delete(request))
    .on("requestfailed", (request) => traffic.pending.delete(request))
    .on("response", (response) => {
      if (!response.request().isNavigationRequest() || response.frame() !== page.mainFrame()) return;
      traffic.status = response.status();
      // The last document's requests may never be reported as ended.
      traffic.pending.clear();
    });
  return traffic;
}
