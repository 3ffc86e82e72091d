import type { SearchProvider } from "../provider.ts";
import { brave } from "./brave.ts";
import { duckduckgo } from "./duckduckgo.ts";
import { exa } from "./exa.ts";
import { searxng } from "./searxng.ts";
import { tavily } from "./tavily.ts";

/** In the order that they are tried once their key or endpoint is set. */
export const searchProviders: readonly SearchProvider[] = [tavily, exa, brave, searxng, duckduckgo];
