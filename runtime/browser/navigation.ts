import type { BrowserContext, Page, Request } from "playwright-core";
import { Failure, messageOf } from "../failure.ts";
import type { AddressGuard } from "../http/guard.ts";
import type { BrowserSession } from "./session.ts";

/** A download, an empty reply or a newer navigation: the page stays as it was. */
const ABORTED = "net::ERR_ABORTED";

/** Says why a navigation failed, where Chromium knows only that the proxy hung up. */
export function watchNavigation(
  context: BrowserContext,
  guard: AddressGuard,
  failureAt: (url: URL) => Failure | undefined,
): Pick<BrowserSession, "goto" | "navigationFailure"> {
  const navigations: Request[] = [];
  context.on("request", (request) => {
    if (request.isNavigationRequest() && navigations.unshift(request) > 200) navigations.pop();
  });

  function navigationFailure(page: Page): Failure | undefined {
    const request = navigations.find((candidate) => isOfMainFrame(candidate, page));
    const fault = request?.failure()?.errorText;
    if (!request || !fault || fault === ABORTED) return undefined;
    const url = new URL(request.url());
    return failureAt(url) ?? browserFailure(url, fault);
  }

  return {
    navigationFailure,
    async goto(page, target, options) {
      const url = URL.parse(target);
      if (url?.protocol !== "http:" && url?.protocol !== "https:") {
        throw new Failure("invalid_input", "The browser opens only http:// and https:// URLs.");
      }
      guard.checkUrl(url);
      const [before] = navigations;
      try {
        return await page.goto(url.href, options);
      } catch (error) {
        if (error instanceof Error && error.name === "TimeoutError") {
          throw new Failure("timeout", `${url.host} did not load in time.`);
        }
        const fault = /net::ERR_\w+/.exec(messageOf(error))?.[0];
        if (!fault) throw error;
        // Chromium's error page is still to come, and would interrupt the next navigation.
        if (fault !== ABORTED) await errorPage(page);
        throw (navigations[0] !== before && navigationFailure(page)) || browserFailure(url, fault);
      }
    },
  };
}

async function errorPage(page: Page): Promise<void> {
  await page.waitForEvent("framenavigated", { timeout: 2000 }).catch(() => {});
}

function isOfMainFrame(request: Request, page: Page): boolean {
  try {
    return request.frame() === page.mainFrame();
  } catch {
    // A pop-up's first request has no frame until the pop-up exists.
    return false;
  }
}

function browserFailure(url: URL, fault: string): Failure {
  return new Failure("network_error", `The browser can't load ${url.host}: ${fault.replace("net::", "")}.`, {
    retryable: !/CERT|UNSAFE|AUTH|REDIRECTS/.test(fault),
  });
}
