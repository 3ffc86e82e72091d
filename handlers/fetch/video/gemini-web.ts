import type { Page } from "playwright-core";
import { attachFile } from "../../../runtime/browser/attach.ts";
import { companionSession } from "../../../runtime/browser/companion/index.ts";
import type { BrowserSession } from "../../../runtime/browser/session.ts";
import { BROWSER_AUTOMATION } from "../../../runtime/browser/settings.ts";
import { importHint } from "../../../runtime/cookies/jar.ts";
import { GEMINI_WEB_LOGIN } from "../../../runtime/cookies/sites.ts";
import { Failure, messageOf } from "../../../runtime/failure.ts";
import { baseOverride } from "../../../runtime/providers/provider.ts";
import type { Context } from "../../command.ts";
import { type Subject, WATCH_PROMPT } from "./subject.ts";

const SERVICE = { name: "gemini-web", base: "https://gemini.google.com" };
const STEP_TIMEOUT_MS = 30_000;
const ANSWER_TIMEOUT_MS = 150_000;
/** Playwright's limit for a file given from memory. */
const MAX_FILE_BYTES = 50 * 1024 * 1024;

/** Gemini Web has no API. These are the parts of its page, which Google can change at any time. */
const PAGE = {
  editor: "rich-textarea [contenteditable=true]",
  uploadMenu: 'button[aria-label*="upload" i]',
  fileInput: "input[type=file]",
  send: 'button.send-button, button[aria-label="Send message"]',
  answer: "model-response message-content",
  /** The buttons under an answer appear when it is whole. */
  finished: "model-response message-actions",
};

/** Asks in the user's own browser if they have lent it and its one tab is free, else with their imported login. */
export async function askGeminiWeb(subject: Subject, context: Context): Promise<string> {
  const { authority, settings, browser } = context;
  if (authority === "remote" || !browser.sharesNetwork)
    throw new Failure("forbidden", "This caller can't use the user's Google login.");
  if ("bytes" in subject && subject.bytes.length >= MAX_FILE_BYTES)
    throw new Failure("too_large", "Only a file under 50 MiB can be attached.");
  const lent = settings.get(BROWSER_AUTOMATION) ? await companionSession(settings) : undefined;
  if (lent?.context.pages().length === 0) return converse(lent, subject, context);

  const login = await context.login(GEMINI_WEB_LOGIN);
  if (!login?.cookies.length) {
    throw new Failure("authentication_required", "It has no Google login, and no free tab of your browser.", {
      hint: importHint(GEMINI_WEB_LOGIN),
    });
  }
  const answer = await browser.throwaway(
    async (session) => {
      await session.context.addCookies(login.cookies);
      return converse(session, subject, context);
    },
    { acceptDownloads: false, locale: "en-US" },
  );
  return login.redact(answer);
}

async function converse(session: BrowserSession, subject: Subject, context: Context): Promise<string> {
  const address = new URL("/app?hl=en", context.settings.get(baseOverride(SERVICE)) ?? SERVICE.base);
  const page = await session.context.newPage();
  const close = (): Promise<void> => page.close().catch(() => {});
  context.signal.addEventListener("abort", close);
  try {
    page.setDefaultTimeout(STEP_TIMEOUT_MS);
    const reply = await session.goto(page, address.href, { waitUntil: "domcontentloaded" });
    if (new URL(page.url()).origin !== address.origin) {
      throw new Failure("authentication_required", "Google asks for a sign-in or consent first.", {
        hint: `Open Gemini in your browser. ${importHint(GEMINI_WEB_LOGIN)}`,
      });
    }
    if (reply && !reply.ok()) throw new Failure("blocked", `It answered HTTP ${reply.status()}.`);
    return await ask(page, subject);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      "upstream_error",
      `Its page did not work as expected: ${messageOf(error).split("\n")[0]}`,
      {
        hint: "The page may have changed, or the login may have ended. The Gemini API is the dependable way.",
      },
    );
  } finally {
    context.signal.removeEventListener("abort", close);
    await close();
  }
}

async function ask(page: Page, subject: Subject): Promise<string> {
  const prompt = "watchUrl" in subject ? `${WATCH_PROMPT} ${subject.watchUrl}` : WATCH_PROMPT;
  await page.locator(PAGE.editor).first().fill(prompt);
  if ("bytes" in subject) {
    const { mimeType, bytes } = subject;
    await page.locator(PAGE.uploadMenu).first().click();
    await attachFile(page.locator(PAGE.fileInput).first(), mimeType.replace("/", "."), mimeType, bytes);
    await page.keyboard.press("Escape");
  }
  // The click waits while the button is disabled for the upload.
  await page.locator(PAGE.send).first().click({ timeout: ANSWER_TIMEOUT_MS });
  await page.locator(PAGE.finished).last().waitFor({ state: "attached", timeout: ANSWER_TIMEOUT_MS });
  const answer = (await page.locator(PAGE.answer).last().innerText()).trim();
  if (answer === "") throw new Failure("upstream_error", "Its answer is empty.");
  return answer;
}
