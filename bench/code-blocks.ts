import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { htmlOf, labelledPages, NO_CORPUS } from "./corpus.ts";
import type { Figure } from "./measure.ts";
import { pageReader } from "./page-reader.ts";

interface Shown {
  copied: string;
  inner: string;
}

/**
 * Runs in the page. The reference is what selecting a block gives, since `innerText` reports a blank line,
 * which is never drawn, after each `<div>line<br></div>`. A block that is not drawn selects as nothing.
 */
const SHOWN = `Array.from(document.querySelectorAll("pre"), (pre) => {
  getSelection().selectAllChildren(pre);
  return { copied: getSelection().toString(), inner: pre.innerText };
})`;

const wordsOf = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");

/**
 * Leaves out only what can't be seen: blank lines at either end, spaces at a line's end, kinds of space,
 * and the control characters of pages that the corpus stores doubly encoded, which every read removes.
 */
const visible = (code: string): string =>
  code
    .replace(/[\u0080-\u009F\u200B\uFEFF]/g, "")
    .replaceAll("\u00A0", " ")
    .replace(/[^\S\n]+$/gm, "")
    .replace(/^\n+|\n+$/g, "");

/** The code of each fence, less the indentation of the lists and quotes around it. */
function fencedIn(markdown: string): Set<string> {
  const fences = markdown.matchAll(/^((?:[ >]|[-:] |\d+\. )*)(`{3,})[^`\n]*\n([\s\S]*?)\n[ >]*\2$/gm);
  return new Set(
    Array.from(fences, ([, margin = "", , code = ""]) =>
      visible(
        code
          .split("\n")
          .map((line) => line.slice(margin.length))
          .join("\n"),
      ),
    ),
  );
}

export default async function codeBlocks(): Promise<Figure[] | string> {
  if (NO_CORPUS) return NO_CORPUS;
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) return "chromium is not on the PATH";

  const pages = labelledPages().filter(({ type }) => type === "documentation");
  const browser = await chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND"] });
  const reader = pageReader();
  const results: { chosen: boolean; full: boolean; asInnerText: boolean }[] = [];
  try {
    const context = await browser.newContext({ javaScriptEnabled: false, offline: true });
    await context.route("**", (route) => route.abort());
    const tab = await context.newPage();
    for (const page of pages) {
      const { url, text } = page;
      const html = htmlOf(page);
      if (!/<pre\b/i.test(html)) continue;
      await tab.setContent(html, { waitUntil: "domcontentloaded" });
      const labelled = ` ${wordsOf(text)} `;
      const chosen = fencedIn(await reader.whole(url, html, false));
      const full = fencedIn(await reader.whole(url, html, true));
      for (const { copied, inner } of await tab.evaluate<Shown[]>(SHOWN)) {
        const words = wordsOf(copied);
        if (!words || !labelled.includes(` ${words} `)) continue;
        const code = visible(copied);
        results.push({
          chosen: chosen.has(code),
          full: full.has(code),
          asInnerText: chosen.has(visible(inner)),
        });
      }
    }
  } finally {
    await browser.close();
    await reader.close();
  }
  const share = (key: keyof (typeof results)[number]): number =>
    results.filter((result) => result[key]).length / results.length;
  return [
    { measure: "<pre> blocks in the labelled text", value: results.length },
    { measure: "fenced exactly as Chromium copies them", value: share("chosen"), atLeast: 0.99 },
    { measure: "the same, with `full`", value: share("full") },
    { measure: "equal to innerText, which adds blank lines", value: share("asInnerText") },
  ];
}
