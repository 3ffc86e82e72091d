import { type Content, classPattern, closest, type Element, hasClass, type Page, wordSet } from "./nodes.ts";
import { isHidden, isTextless } from "./visibility.ts";

const CHROME_ROLES = wordSet("navigation banner contentinfo complementary search dialog alertdialog menu");
const CHROME_CLASS = classPattern(`
  sidebar sphinxsidebar navbar breadcrumbs? site-header site-footer toc pagination skip-link mw-editsection
  cookie-(?:banner|notice|consent) (?:social-)?share(?:-buttons)? related-posts`);
const MIN_SHELL_CHARS = 500;
const NOTE_CLASS = /note|tip|warning|caution|callout|admonition|aside--/;

export const wholePage = (page: Page): Content => ({ root: page.root, omit: new Set() });

/** Chooses by the page's own landmarks: its `<main>` or dominant `<article>`, less the site's furniture. */
export function mainContent(page: Page): Content {
  const sizes = textSizes(page);
  const size = (element: Element): number => sizes[element.index] ?? 0;
  const narrow = (within: Element, test: (element: Element) => boolean, share: number): Element =>
    page.elements.find(
      (element) =>
        test(element) &&
        size(element) > size(within) * share &&
        closest(element, (above) => above === within || isHidden(above)) === within,
    ) ?? within;

  const main = narrow(page.root, ({ tag, attrs }) => tag === "main" || attrs.role === "main", 0.1);
  const root = narrow(main, ({ tag }) => tag === "article", 0.6);
  // Whatever holds most of the text is content, whatever it calls itself.
  const chrome = page.elements.filter((element) => isChrome(element) && size(element) < size(root) / 2);
  return { root, omit: new Set(chrome) };
}

/** The hidden wrapper of a page that shows nothing until its script has run. */
export function hiddenShell(page: Page): Element | undefined {
  const sizes = textSizes(page);
  const least = Math.max(MIN_SHELL_CHARS, (sizes[0] ?? 0) / 2);
  return page.elements.findLast((element) => (sizes[element.index] ?? 0) > least && isHidden(element));
}

function isChrome(element: Element): boolean {
  const { tag, attrs } = element;
  if (tag === "nav" || CHROME_ROLES.has(attrs.role ?? "") || hasClass(element, CHROME_CLASS)) return true;
  if (tag === "aside") return !hasClass(element, NOTE_CLASS) && attrs.role !== "note";
  if (tag === "button")
    return !attrs["aria-expanded"] && !/^(?:h\d|p|dt|th|td)$/.test(element.parent?.tag ?? "");
  if (tag === "footer") return element.parent?.tag !== "blockquote";
  return tag === "header" && !closest(element, (above) => /^(?:main|article|section)$/.test(above.tag));
}

/** Characters of text outside links under each element, by its index. */
function textSizes({ elements }: Page): Uint32Array {
  const sizes = new Uint32Array(elements.length);
  for (const element of elements.toReversed()) {
    if (element.tag === "a" || isTextless(element)) continue;
    let size = 0;
    for (const child of element.children)
      size += child.isText ? child.text.trim().length : (sizes[child.index] ?? 0);
    sizes[element.index] = size;
  }
  return sizes;
}
