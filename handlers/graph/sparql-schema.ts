import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { count } from "../shared/text.ts";
import { type Entry, MAX_ENTRIES, type SchemaRequest } from "./schema-entry.ts";
import { runSparql } from "./sparql.ts";
import { writeTerm } from "./table.ts";

const LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>";
const DEPRECATED = "<http://www.w3.org/2002/07/owl#deprecated>";
// One more than is shown, to tell whether there are more.
const LIMIT = `LIMIT ${MAX_ENTRIES + 1}`;

/** RDF needs no declared schema, so this reports the classes and properties that the data uses. */
export async function sparqlSchema(request: SchemaRequest, context: Context): Promise<Entry[]> {
  const { view, name } = request;
  if (view === "describe") {
    const query = `SELECT ?name ?value { ${iri(name)} ?name ?value ${filters(request)} } ORDER BY ?name ${LIMIT}`;
    const { rows } = await runSparql(query, context);
    return rows.map((row) => ({
      name: row.name?.value ?? "",
      kind: "statement",
      detail: writeTerm(row.value),
    }));
  }
  const ofClass = name === undefined ? "" : `?s a ${iri(name)} .`;
  const types = view === "fields" ? [] : await inUse("type", "?s a ?name", request, context);
  const fields = view === "types" ? [] : await inUse("field", `${ofClass} ?s ?name ?o`, request, context);
  return [...types, ...fields];
}

async function inUse(
  kind: "type" | "field",
  pattern: string,
  request: SchemaRequest,
  context: Context,
): Promise<Entry[]> {
  const counted = `SELECT ?name (COUNT(*) AS ?uses) { ${pattern} } GROUP BY ?name`;
  const query = `SELECT ?name ?uses { { ${counted} } FILTER isIRI(?name) ${filters(request)} } ORDER BY DESC(?uses) ?name ${LIMIT}`;
  const { rows } = await runSparql(query, context);
  return rows.map(({ name, uses }) => ({
    name: name?.value ?? "",
    kind,
    detail: count(Number(uses?.value), kind === "type" ? "instance" : "use"),
  }));
}

function filters({ query, includeDeprecated }: SchemaRequest): string {
  const holdsQuery = (term: string): string =>
    `CONTAINS(LCASE(STR(${term})), LCASE(${JSON.stringify(query)}))`;
  const current = `FILTER NOT EXISTS { ?name ${DEPRECATED} true }`;
  const matching = `FILTER (${holdsQuery("?name")} || EXISTS { ?name ${LABEL} ?label FILTER ${holdsQuery("?label")} })`;
  return `${includeDeprecated ? "" : current} ${query === undefined ? "" : matching}`;
}

function iri(name = ""): string {
  const bare = name.replace(/^<(.*)>$/, "$1");
  if (/^(?:[a-z][a-z\d+.-]*:\/\/|urn:|tag:)[^\s<>"{}|^`\\]+$/i.test(bare)) return `<${bare}>`;
  throw new Failure("invalid_input", "`name` must be a full IRI, such as http://schema.org/Person.");
}
