import { Failure, messageOf } from "../../runtime/failure.ts";
import { oneLine, shorten } from "../shared/text.ts";

type Form = "SELECT" | "ASK";

const CODE_POINT = /\\u([\da-fA-F]{4})|\\U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})/g;
const PREFIX_LIKE = /(?<![\w-])[\w-]*(?=:)/g;
const BRACKET_OR_TEXT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^\s<>]*>|#.*|[{([\])}]/g;
const MAX_NESTING = 50;
const PLACEHOLDER_IRI = "http://endpoint.invalid/";

/** Returns the form of a query that only reads the endpoint's own data, and refuses any other. */
export async function admit(query: string): Promise<Form> {
  // Some engines decode \u escapes before they parse, so an escape could end a string or comment. Both readings must pass.
  const decoded = query.replace(CODE_POINT, (_, short, long) =>
    String.fromCodePoint(Number.parseInt(short ?? long, 16)),
  );
  if (decoded !== query) await formOf(decoded);
  return formOf(query);
}

async function formOf(query: string): Promise<Form> {
  assertShallow(query);
  const { default: sparqljs } = await import("sparqljs");
  // Endpoints such as Wikidata's predefine prefixes, so whether one is known is for the endpoint to say.
  const prefixes = Object.fromEntries(
    (query.match(PREFIX_LIKE) ?? []).map((name) => [name, PLACEHOLDER_IRI]),
  );
  const parser = new sparqljs.Parser({ prefixes, baseIRI: PLACEHOLDER_IRI, sparqlStar: true });
  let tree: ReturnType<typeof parser.parse>;
  try {
    tree = parser.parse(query);
  } catch (error) {
    const cause = oneLine(messageOf(error).replace(/\n-*\^|Expecting .*, (?=got )/g, " "));
    throw new Failure("invalid_input", `The query is not valid SPARQL 1.1: ${shorten(cause, 300)}`);
  }
  if (tree.type !== "query")
    throw refusal(tree.type === "update" ? "An update" : "A query without SELECT or ASK");
  if (tree.queryType !== "SELECT" && tree.queryType !== "ASK") throw refusal(tree.queryType);
  // The grammar has FROM only here, but SERVICE in any pattern, even within an expression.
  if (tree.from) throw refusal("FROM");
  if (hasService(tree)) throw refusal("SERVICE");
  return tree.queryType;
}

/** The parser's time grows with the square of the depth. */
function assertShallow(query: string): void {
  let depth = 0;
  for (const [token] of query.matchAll(BRACKET_OR_TEXT)) {
    if ("{([".includes(token)) depth++;
    else if ("})]".includes(token)) depth--;
    if (depth > MAX_NESTING)
      throw new Failure("invalid_input", `The query nests more than ${MAX_NESTING} brackets deep.`);
  }
}

function hasService(tree: object): boolean {
  const nodes = new Set([tree]);
  for (const node of nodes) {
    if ("type" in node && node.type === "service") return true;
    for (const child of Object.values(node))
      if (typeof child === "object" && child !== null) nodes.add(child);
  }
  return false;
}

function refusal(what: string): Failure {
  return new Failure("invalid_input", `${what} is not allowed.`, {
    hint: "Use SELECT or ASK, without SERVICE or FROM. GRAPH reads a named graph, and rdfs:label gives labels.",
  });
}
