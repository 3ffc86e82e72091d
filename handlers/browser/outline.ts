/** A node of Playwright's `ariaSnapshotJSON` in its AI mode. */
export interface AriaNode {
  role: string;
  name?: string;
  ref?: string;
  text?: string;
  url?: string;
  /** An iframe's, which its links are relative to. */
  baseURI?: string;
  placeholder?: string;
  cursor?: string;
  level?: number;
  checked?: boolean | "mixed";
  pressed?: boolean | "mixed";
  disabled?: boolean;
  expanded?: boolean;
  selected?: boolean;
  invalid?: boolean | string;
  children?: Aria[];
}
export type Aria = AriaNode | string;

export interface OutlineOptions {
  /** The ref to show for a node that has one of Playwright's. */
  refOf(node: AriaNode): string;
  /** Shows where every link leads, not only those with no name. */
  urls: boolean;
}

const roles = (list: string): ReadonlySet<string> => new Set(list.split(" "));
export const FIELDS = roles("textbox searchbox combobox spinbutton slider");
const LABELLED = new Set([...FIELDS, "checkbox", "radio"]);
export const CONTROLS = roles(
  `link button checkbox radio switch tab option listbox treeitem menuitem menuitemcheckbox menuitemradio ${[...FIELDS].join(" ")}`,
);
const REGIONS = roles(
  "banner navigation main complementary contentinfo search form dialog alertdialog alert status iframe table grid menu tablist tabpanel radiogroup deletion",
);
const INLINE = roles("emphasis strong code subscript superscript mark time insertion");
const STATES = ["checked", "pressed", "selected", "expanded", "disabled", "invalid"] as const;

export function descendants(nodes: readonly Aria[]): AriaNode[] {
  return nodes.flatMap((node) =>
    typeof node === "string" ? [] : [node, ...descendants(node.children ?? [])],
  );
}

/** The tree as lines: all its text, headings and controls, without the wrappers that only lay them out. */
export function outline(nodes: readonly Aria[], options: OutlineOptions): string[] {
  const lines: string[] = [];
  let sentence: string[] = [];
  const endSentence = (): void => {
    if (sentence.length > 0) lines.push(sentence.join(" "));
    sentence = [];
  };
  for (const [index, node] of nodes.entries()) {
    if (isLabelOf(node, nodes[index + 1]) || isLabelOf(node, nodes[index - 1])) continue;
    if (typeof node === "string" || (INLINE.has(node.role) && isPlain(node))) {
      sentence.push(textOf(node));
    } else {
      endSentence();
      for (const line of linesOf(node, options)) lines.push(line);
    }
  }
  endSentence();
  return lines.filter(Boolean);
}

function linesOf(node: AriaNode, options: OutlineOptions): string[] {
  const { role, name, level = 2 } = node;
  if (isControl(node)) return controlLines(node, options);
  if (role === "img") return name ? [`img ${JSON.stringify(name)}`] : [];
  if (role === "row") {
    return [
      contentOf(node)
        .map((cell) => outline([cell], options).join(" "))
        .join(" | ") ||
        (name ?? ""),
    ];
  }
  if (role === "group") return groupLines(node, options);
  const inner = outline(contentOf(node), options);
  if (role === "heading") {
    const [first = "", ...rest] = name && contentOf(node).every(isPlain) ? [name] : inner;
    return [`${"#".repeat(level)} ${first}`, ...rest];
  }
  if (inner.length === 0) return name ? [name] : [];
  return REGIONS.has(role)
    ? [`${role}${name ? ` ${JSON.stringify(name)}` : ""}:`, ...inner.map(indent)]
    : inner;
}

/** `<details>` is a group whose summary has no role, so the first child gets a ref to open it by. */
function groupLines(node: AriaNode, options: OutlineOptions): string[] {
  const [first, ...rest] = contentOf(node);
  const label = node.name ? [node.name] : [];
  const isSummary = !node.name && typeof first === "object" && first.role === "generic" && first.name;
  return outline(
    isSummary ? [{ ...first, cursor: "pointer" }, ...rest] : [...label, ...contentOf(node)],
    options,
  );
}

function controlLines(node: AriaNode, options: OutlineOptions): string[] {
  const { role, ref, url, placeholder } = node;
  const content = contentOf(node);
  const isSimple = content.every(isPlain);
  const said = isSimple ? content.map(textOf).filter(Boolean).join(" ") : "";
  const name = node.name || (FIELDS.has(role) ? placeholder : said);
  const isValue = said && (FIELDS.has(role) || !name?.includes(said));
  const head = [
    ref && `[${options.refOf(node)}]`,
    role === "generic" ? "clickable" : role,
    name && JSON.stringify(name),
    ...STATES.map((state) => node[state] && (node[state] === "mixed" ? `${state}=mixed` : state)),
    isValue && `= ${JSON.stringify(said)}`,
    (options.urls || (!name && isSimple)) && url,
  ];
  return [head.filter(Boolean).join(" "), ...(isSimple ? [] : outline(content, options).map(indent))];
}

const indent = (line: string): string => ` ${line}`;
const contentOf = ({ text, children = [] }: AriaNode): Aria[] => (text ? [text, ...children] : children);
const isControl = ({ role, cursor, ref }: AriaNode): boolean =>
  CONTROLS.has(role) || (cursor === "pointer" && ref !== undefined && role !== "heading");

/** Text that only repeats the name of the control beside it. */
function isLabelOf(node: Aria, neighbour: Aria | undefined): boolean {
  return typeof neighbour === "object" && LABELLED.has(neighbour.role) && neighbour.name === node;
}

/** Holds nothing that needs a line of its own. */
function isPlain(node: Aria): boolean {
  return (
    typeof node === "string" ||
    (!isControl(node) && node.role !== "heading" && contentOf(node).every(isPlain))
  );
}

function textOf(node: Aria): string {
  if (typeof node === "string") return node;
  return contentOf(node).map(textOf).filter(Boolean).join(" ") || (node.name ?? "");
}
