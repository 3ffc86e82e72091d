import type { Nodes, Root } from "mdast";
import { webUrl } from "../../shared/url.ts";

const BIBLIOGRAPHY_HEADING =
  /^\W*(?:references?|sources?|citations?|bibliography|works cited|(?:foot|end)?notes)\W*$/i;

function* descendants(node: Nodes): Generator<Nodes> {
  yield node;
  if ("children" in node) for (const child of node.children) yield* descendants(child);
}

export const textIn = (node: Nodes): string =>
  [...descendants(node).map((part) => ("value" in part ? part.value : ""))].join("");

/** What a report's labels stand for: link definitions, footnotes (`^label`) and numbered lists of sources. */
export class References {
  /** The nodes that only list sources. */
  readonly listings = new Set<Nodes>();
  readonly #urls = new Map<string, string[]>();

  constructor(root: Root) {
    const nodes = [...descendants(root)];
    for (const node of nodes) if (node.type === "definition") this.#define(node.identifier, [node.url]);
    for (const node of nodes) {
      if (node.type === "footnoteDefinition") this.#list(node, `^${node.identifier}`);
      if (node.type === "paragraph") this.#readNumberedLines(node);
    }
    let inBibliography = false;
    for (const node of root.children) {
      const isTitle =
        (node.type === "heading" || node.type === "paragraph") && BIBLIOGRAPHY_HEADING.test(textIn(node));
      if (isTitle || node.type === "heading") inBibliography = isTitle;
      if (!inBibliography || node.type !== "list" || !node.ordered) continue;
      for (const [index, item] of node.children.entries())
        this.#list(item, String((node.start ?? 1) + index));
    }
  }

  /** The web addresses under a label, which may be none, or `undefined` if nothing defines it. */
  urlsOf(label: string): string[] | undefined {
    return this.#urls.get(label.toLowerCase());
  }

  get isNumbered(): boolean {
    return this.#urls.keys().some((label) => /^\d+$/.test(label));
  }

  #urlsIn(node: Nodes): string[] {
    return [...descendants(node)].flatMap((part) => {
      if (part.type === "linkReference") return this.urlsOf(part.identifier) ?? [];
      return part.type === "link" ? part.url : [];
    });
  }

  #list(node: Nodes, label: string): void {
    this.listings.add(node);
    this.#define(label, this.#urlsIn(node));
  }

  /** Lines such as `[1] Title. https://…`, which Markdown runs together as one paragraph. */
  #readNumberedLines(paragraph: Extract<Nodes, { type: "paragraph" }>): void {
    if (!/^\[\d+\]/.test(textIn(paragraph)) || this.#urlsIn(paragraph).length === 0) return;
    this.listings.add(paragraph);
    let label = "";
    for (const part of descendants(paragraph)) {
      if (part.type === "link") this.#define(label, [part.url]);
      if (part.type !== "text") continue;
      for (const [, number = ""] of part.value.matchAll(/^\[(\d+)\]/gm)) {
        label = number;
        this.#define(label, []);
      }
    }
  }

  #define(label: string, urls: string[]): void {
    this.#urls.set(label.toLowerCase(), [
      ...(this.urlsOf(label) ?? []),
      ...urls.filter((url) => webUrl(url)),
    ]);
  }
}
