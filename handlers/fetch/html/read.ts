import { hiddenShell, mainContent, wholePage } from "./main-content.ts";
import { writeMarkdown } from "./markdown/write.ts";
import { closest, type Element, type Page, squeeze, textOf } from "./nodes.ts";
import { parseHtml } from "./tree.ts";

/** A page's title and its main content as Markdown; with `full`, all that a reader can see. */
export function readHtml(
  html: string,
  options: { url: string; full?: boolean },
): { title: string; markdown: string } {
  const page = parseHtml(html);
  const content = options.full ? wholePage(page) : mainContent(page);
  const write = (root: Element | undefined): string =>
    root ? writeMarkdown(page, { ...content, root }, options.url) : "";
  return { title: titleOf(page), markdown: write(content.root) || write(hiddenShell(page)) };
}

function titleOf({ elements, metas }: Page): string {
  const first = (name: string): string => {
    const found = elements.find(
      (element) => element.tag === name && !closest(element, ({ tag }) => tag === "svg"),
    );
    return found ? squeeze(textOf(found)) : "";
  };
  return (
    first("title") ||
    squeeze(metas.find((meta) => meta.property === "og:title")?.content ?? "") ||
    first("h1")
  );
}
