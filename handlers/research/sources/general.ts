import type { Source } from "../source.ts";
import { gdelt } from "./gdelt.ts";
import { hackernews } from "./hackernews.ts";
import { ror } from "./ror.ts";
import { stackoverflow } from "./stackoverflow.ts";
import { wikidata } from "./wikidata.ts";
import { wikipedia } from "./wikipedia.ts";

/** The sources of things other than papers. */
export const generalSources: readonly Source[] = [stackoverflow, ror, gdelt, wikipedia, wikidata, hackernews];
