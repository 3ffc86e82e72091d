import type { Content } from "../main-content.ts";
import { BLOCKS, type Node, type Page, squeeze } from "../nodes.ts";
import { isHidden, isTextless } from "../visibility.ts";

export function writeMarkdown(_page: Page, { root, omit }: Content, _url: string): string {
  const write = (node: Node): string => {
    if (omit.has(node)) return "";
    if (node.isText) return node.text.replace(/\s+/g, " ");
    if (isTextless(node) || isHidden(node)) return "";
    const text = node.children.map(write).join("");
    return BLOCKS.has(node.tag) || node.tag === "br" ? `\n${text}\n` : text;
  };
  return write(root).split("\n").map(squeeze).filter(Boolean).join("\n\n");
}
