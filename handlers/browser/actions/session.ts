import * as v from "valibot";
import { Failure } from "../../../runtime/failure.ts";
import { listOf, wholeNumber } from "../../shared/fields.ts";
import { count, shorten } from "../../shared/text.ts";
import { defineAction, pagingFields } from "../action.ts";
import { identify, pageOf } from "../report.ts";
import { Tabs } from "../tabs.ts";

const tab = wholeNumber(1, 1e6, "The tab's number");

export const status = defineAction({
  kind: "manages",
  summary: "Say which browser is in use, without starting one",
  input: v.strictObject({}),
  example: {},
  async run(_, { browser }) {
    const session = await browser.current();
    if (!session) {
      return {
        text: browser.installed()
          ? "No browser is open. navigate starts one."
          : "No browser can be used: none is installed, or it is forbidden.",
      };
    }
    const name = session.kind === "chrome" ? "The user's own Chrome" : "The isolated browser";
    return { text: `${name} is open, with ${count(Tabs.of(session).list().length, "tab")}.` };
  },
});

export const tabs = defineAction({
  kind: "manages",
  summary: "List the open tabs",
  input: v.strictObject({}),
  example: {},
  async run(_, { browser }) {
    const session = await browser.current();
    const open = session && Tabs.of(session);
    const lines = (open?.list() ?? []).map(async ({ page, number }) => {
      const { title, url } = await identify(page);
      return `${number}${page === open?.current ? " (current)" : ""}: ${title} <${url}>`;
    });
    return { text: (await Promise.all(lines)).join("\n") || "No tab is open." };
  },
});

export const switch_tab = defineAction({
  kind: "acts",
  summary: "Make another tab the current one",
  input: v.strictObject({ tab }),
  positionals: ["tab"],
  example: { tab: 1 },
  async run({ tab }, scene) {
    scene.tabs.switchTo(tab);
    await scene.page.bringToFront();
  },
});

export const close = defineAction({
  kind: "manages",
  summary: "Close one tab, or the browser with its cookies and downloads",
  input: v.strictObject({ tab: v.optional(tab) }),
  positionals: ["tab"],
  example: {},
  async run({ tab }, { browser }) {
    const session = await browser.current();
    if (!session) return { text: "No browser was open." };
    if (tab === undefined && session.kind === "isolated") {
      await browser.closeSession();
      return { text: "Closed the browser." };
    }
    const open = Tabs.of(session);
    const pages = tab === undefined ? open.list().map(({ page }) => page) : [open.numbered(tab)];
    await Promise.all(pages.map((page) => page.close()));
    return { events: open.takeEvents() };
  },
});

export const cookies = defineAction({
  kind: "reads",
  isolatedOnly: true,
  summary: "List the session's cookies, without their values",
  input: v.strictObject(pagingFields),
  example: {},
  async run({ offset, maxChars }, { tabs }) {
    const lines = (await tabs.session.context.cookies()).map(
      ({ name, domain, path, expires, httpOnly, secure }) => {
        const until =
          expires < 0 ? "session" : `until ${new Date(expires * 1000).toISOString().slice(0, 10)}`;
        return [shorten(name, 100), domain + path, until, httpOnly && "httpOnly", secure && "secure"]
          .filter(Boolean)
          .join(" ");
      },
    );
    return pageOf("cookies", lines.join("\n") || "No cookies.", offset, maxChars);
  },
});

const COOKIE_RULE = "must each have a name, a value, and a url or a domain";
const Cookie = v.message(
  v.pipe(
    v.strictObject({
      name: v.string(),
      value: v.string(),
      url: v.exactOptional(v.string()),
      domain: v.exactOptional(v.string()),
      path: v.exactOptional(v.string()),
      expires: v.exactOptional(v.number()),
      httpOnly: v.exactOptional(v.boolean()),
      secure: v.exactOptional(v.boolean()),
      sameSite: v.exactOptional(v.picklist(["Strict", "Lax", "None"])),
    }),
    v.check(({ url, domain }) => Boolean(url) !== Boolean(domain)),
  ),
  COOKIE_RULE,
);

export const set_cookies = defineAction({
  kind: "opens",
  sensitive: true,
  isolatedOnly: true,
  summary: "Add cookies to the session",
  input: v.strictObject({
    cookies: listOf(
      v.union([Cookie, v.pipe(v.string(), v.parseJson(undefined, COOKIE_RULE), Cookie)], COOKIE_RULE),
      100,
      "A cookie as JSON: name, value, and url or domain",
    ),
  }),
  positionals: ["cookies"],
  example: { cookies: ['{"name":"theme","value":"dark","domain":"example.com"}'] },
  async run({ cookies }, { tabs }) {
    await tabs.session.context
      .addCookies(cookies.map((cookie) => (cookie.domain ? { path: "/", ...cookie } : cookie)))
      .catch(() => {
        throw new Failure("invalid_input", "The browser refused `cookies`.", {
          hint: "Check each one's url or domain, name and expiry.",
        });
      });
    return { events: [`Set ${count(cookies.length, "cookie")}.`] };
  },
});
