import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { type Attributes, BLOCKS, type Element, type Node, type Page, wordSet } from "./nodes.ts";
import { OpenElements } from "./open-elements.ts";

const VOID = wordSet("area base br col embed frame hr img input link meta param source track wbr");
const RAW_TEXT = wordSet("script style xmp iframe noembed noframes plaintext");
const NO_ATTRIBUTES: Attributes = {};
const NO_CHILDREN: Node[] = [];

/** Parses a page in one pass. Any input gives a tree, at most `MAX_DEPTH` deep, in linear time. */
export function parseHtml(html: string): Page {
  const text = html.startsWith("\uFEFF") ? html.slice(1) : html;
  const source = text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  const builder = new TreeBuilder(source);
  // The tokenizer skips ahead only when it need not watch for entities, so they are decoded afterwards.
  const tokenizer = new Tokenizer({ decodeEntities: false }, builder);
  tokenizer.write(source);
  tokenizer.end();
  return builder.page;
}

function createElement(tag: string, attrs: Attributes, parent: Element | undefined, index: number): Element {
  return { isText: false, tag, attrs, children: [], parent, index, text: "" };
}

class TreeBuilder implements TokenizerCallbacks {
  readonly page: Page;
  readonly #source: string;
  readonly #open: OpenElements;
  #tag = "";
  #attrs: Record<string, string> | undefined;
  #name = "";
  #value = "";
  /** Takes the text of the open script or style, in place of the tree. */
  #aside: { body: string } | undefined;

  constructor(source: string) {
    const root = createElement("#root", NO_ATTRIBUTES, undefined, 0);
    this.page = { root, elements: [root], ids: new Map(), scripts: [], metas: [], base: undefined };
    this.#source = source;
    this.#open = new OpenElements(root);
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#source.slice(start, end).toLowerCase();
    this.#attrs = undefined;
  }

  onattribname(start: number, end: number): void {
    this.#name = this.#source.slice(start, end).toLowerCase();
    this.#value = "";
  }

  onattribdata(start: number, end: number): void {
    this.#value += this.#source.slice(start, end);
  }

  onattribend(): void {
    this.#attrs ??= {};
    this.#attrs[this.#name] ??= this.#value.includes("&") ? decodeHTMLAttribute(this.#value) : this.#value;
  }

  onopentagend(): void {
    this.#startTag(VOID.has(this.#tag));
  }

  onselfclosingtag(): void {
    this.#startTag(VOID.has(this.#tag) || this.#tag === "svg" || this.#tag === "math" || this.#open.foreign);
  }

  onclosetag(start: number, end: number): void {
    const tag = this.#source.slice(start, end).toLowerCase();
    this.#aside = undefined;
    if (tag === "body" || tag === "html") return;
    const flattened = this.#open.tooDeep && BLOCKS.has(tag);
    const stray = !this.#open.close(tag);
    // An empty element keeps the words on either side apart.
    if (flattened || (stray && (tag === "p" || tag === "br"))) this.#append(tag, NO_ATTRIBUTES);
  }

  ontext(start: number, end: number): void {
    const text = this.#source.slice(start, end);
    if (this.#aside) this.#aside.body += text;
    else this.#text(text.includes("&") && !RAW_TEXT.has(this.#open.parent.tag) ? decodeHTML(text) : text);
  }

  isInForeignContext(): boolean {
    return this.#open.foreign;
  }

  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  #startTag(empty: boolean): void {
    const tag = this.#tag;
    const attrs = this.#attrs ?? NO_ATTRIBUTES;
    this.#open.makeWayFor(tag);
    const element = this.#append(tag, attrs);
    if (attrs.id && !this.page.ids.has(attrs.id)) this.page.ids.set(attrs.id, element);
    if (tag === "meta") this.page.metas.push(attrs);
    else if (tag === "base") this.page.base ??= attrs.href;
    if (empty) return;
    this.#open.push(element);
    if (tag === "style") this.#aside = { body: "" };
    // MathJax 2 keeps formulas in scripts: those are content.
    else if (tag === "script" && !attrs.type?.startsWith("math/tex")) {
      const script = { attrs, body: "" };
      this.page.scripts.push(script);
      this.#aside = script;
    }
  }

  #append(tag: string, attrs: Attributes): Element {
    const { parent } = this.#open;
    const element = createElement(tag, attrs, parent, this.page.elements.length);
    parent.children.push(element);
    this.page.elements.push(element);
    return element;
  }

  #text(text: string): void {
    const { parent } = this.#open;
    const { children } = parent;
    const last = children.at(-1);
    if (last?.isText) last.text += text;
    else
      children.push({
        isText: true,
        tag: "#text",
        attrs: NO_ATTRIBUTES,
        children: NO_CHILDREN,
        parent,
        index: -1,
        text,
      });
  }
}
