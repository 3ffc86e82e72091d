import * as v from "valibot";
import { defineSetting, list } from "../../runtime/config/setting.ts";
import type { Settings } from "../../runtime/config/settings.ts";
import { missingSettings } from "../../runtime/providers/provider.ts";
import type { SearchProvider } from "./provider.ts";
import { searchProviders } from "./providers/index.ts";

const FUSED_PROVIDERS = 3;
export const MAX_LISTED_PROVIDERS = 8;

const names = searchProviders.map(({ name }) => name);

export const ProviderName = v.picklist(
  names,
  ({ received }) => `has ${received}, which is not one of: ${names.join(", ")}`,
);

export const WEB_BACKENDS = defineSetting({
  name: "PI_SEARCH_WEB_BACKENDS",
  description:
    "Exactly which providers search, such as brave,duckduckgo. Unset: the first three that are set up.",
  schema: v.pipe(
    list(ProviderName),
    v.maxLength(MAX_LISTED_PROVIDERS, `must name at most ${MAX_LISTED_PROVIDERS} providers`),
  ),
});

export interface Selection {
  /** In order of preference. Those past `wanted` stand in for any that fail. */
  candidates: SearchProvider[];
  wanted: number;
}

export function selectProviders(settings: Settings, requested: string[] = []): Selection {
  const listed = requested.length > 0 ? [...new Set(requested)] : settings.get(WEB_BACKENDS);
  if (listed.length > 0) {
    const candidates = listed.flatMap((name) => searchProviders.filter((provider) => provider.name === name));
    return { candidates, wanted: candidates.length };
  }
  const candidates = searchProviders.filter((provider) => missingSettings(provider, settings).length === 0);
  return { candidates, wanted: Math.min(FUSED_PROVIDERS, candidates.length) };
}
