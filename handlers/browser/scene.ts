import type { Locator, Page } from "playwright-core";
import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { refIn } from "./refs.ts";
import type { Tabs } from "./tabs.ts";

const ELEMENT_TIMEOUT_MS = 10_000;

/** What one action works with. */
export class Scene {
  readonly context: Context;
  readonly tabs: Tabs;
  /** For every Playwright call that waits. */
  readonly limits: { signal: AbortSignal; timeout: number };

  constructor(context: Context, tabs: Tabs, signal: AbortSignal) {
    this.context = context;
    this.tabs = tabs;
    this.limits = { signal, timeout: ELEMENT_TIMEOUT_MS };
  }

  get page(): Page {
    const { current } = this.tabs;
    if (!current) throw noPage();
    return current;
  }

  /** The element with this ref, or whatever matches this CSS. */
  async locate(selector: string): Promise<Locator> {
    const ref = refIn(selector);
    if (ref) return this.tabs.refs.locate(this.page, ref);
    // Playwright would read what follows as another of its selector languages.
    if (selector.replace(/"[^"\\']*"|'[^'\\"]*'/g, "").includes(">>")) {
      throw new Failure("invalid_input", "`selector` must be a ref or CSS, without >>.");
    }
    return this.page.locator(`css=${selector}`);
  }
}

export function noPage(): Failure {
  return new Failure("no_page", "No page is open.", {
    hint: "Navigate first. On the command line the browser ends with each run, so list the steps in one `browser job`.",
  });
}
