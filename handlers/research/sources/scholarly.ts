import type { Catalogue, CitationIndex } from "../source.ts";
import { arxiv } from "./arxiv.ts";
import { crossref } from "./crossref.ts";
import { datacite } from "./datacite.ts";
import { openalex } from "./openalex.ts";
import { pubmed } from "./pubmed.ts";
import { semanticScholar } from "./semantic-scholar.ts";

/** Where two disagree about a work, the earlier is believed: registries come before the indexes that copy them. */
export const catalogues: readonly Catalogue[] = [
  crossref,
  pubmed,
  arxiv,
  openalex,
  semanticScholar,
  datacite,
];

export const citationIndexes: readonly CitationIndex[] = [openalex, semanticScholar];
