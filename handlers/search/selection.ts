import * as v from "valibot";
import { defineSetting, list, toggle } from "../../runtime/config/setting.ts";
import type { Settings } from "../../runtime/config/settings.ts";
import { missingSettings, optionsOf } from "../../runtime/providers/provider.ts";
import type { Context } from "../command.ts";
import { nearest } from "../shared/suggest.ts";
import type { SearchProvider, SearchQuery } from "./provider.ts";
import { automaticProviders, searchProviders } from "./providers/index.ts";

const FUSED_PROVIDERS = 3;
export const MAX_LISTED_PROVIDERS = 8;
const PERFORMANCE_WINDOW_MS = 60_000;

const names = searchProviders.map(({ name }) => name);

const providerNamed = (given: string): SearchProvider | undefined =>
  searchProviders.find(({ name, aliases = [] }) => [name, ...aliases].includes(given.trim().toLowerCase()));

export const ProviderName = v.pipe(
  v.string(),
  v.check(
    (name) => providerNamed(name) !== undefined,
    ({ input }) => {
      const meant = nearest(input, names);
      return `has "${input}", which is not a provider (${meant ? `did you mean ${meant}?` : `they are: ${names.join(", ")}`})`;
    },
  ),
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

export const KEYLESS_FALLBACK = defineSetting({
  name: "NORTHSTAR_KEYLESS_FALLBACK",
  paths: ["keylessFallback"],
  description: "When DuckDuckGo is blocked, use vendors' capped search tiers that need no key.",
  schema: toggle,
  sends: "queries to Tavily, Firecrawl and Parallel",
});

export interface Selection {
  /** In order of preference. Those past `wanted` stand in for any that fail. */
  candidates: SearchProvider[];
  wanted: number;
  /** These stand in for a blocked DuckDuckGo. */
  keyless: SearchProvider[];
}

export function selectProviders(
  context: Pick<Context, "settings" | "store" | "warn">,
  requested: string[] = [],
  query?: SearchQuery,
): Selection {
  const { settings } = context;
  const named = requested.length > 0 ? requested : settings.get(WEB_BACKENDS);
  const listed = [...new Set(named.flatMap((name) => providerNamed(name) ?? []))];
  const eligible = searchProviders.filter((provider) => isEligible(provider, settings));
  const candidates = listed.length > 0 ? listed : preferred(eligible, context, query);
  const keyless = searchProviders
    .filter(
      (provider) =>
        provider.keylessTier &&
        !candidates.includes(provider) &&
        optionsOf(provider, settings).enabled !== false,
    )
    .map(withoutKey);
  return {
    candidates,
    wanted: listed.length || Math.min(fusedCount(settings), candidates.length),
    keyless: requested.length === 0 && settings.get(KEYLESS_FALLBACK) ? keyless : [],
  };
}

/** With no key there is nothing to spend, even if one is set for other uses. */
const withoutKey = ({ key: _, ...provider }: SearchProvider): SearchProvider => ({
  ...provider,
  keyOptional: true,
  budget: { mode: "unlimited" },
});

function isEligible(provider: SearchProvider, settings: Settings): boolean {
  const isDefault = providerNamed(settings.tools.defaultProvider ?? "") === provider;
  const { enabled = isDefault || automaticProviders.includes(provider) } = optionsOf(provider, settings);
  return enabled && (isDefault || missingSettings(provider, settings).length === 0);
}

function fusedCount({ tools: { combine, defaultProvider = "auto" } }: Settings): number {
  const fuses = combine ? (combine.enabled ?? true) : defaultProvider === "auto";
  if (!fuses) return 1;
  return combine?.mode === "all" ? Infinity : (combine?.targetBackends ?? FUSED_PROVIDERS);
}

function preferred(
  eligible: SearchProvider[],
  { settings, store, warn }: Pick<Context, "settings" | "store" | "warn">,
  query: SearchQuery | undefined,
): SearchProvider[] {
  const { defaultProvider = "auto", selectionStrategy } = settings.tools;
  const first = providerNamed(defaultProvider);
  if (!first && defaultProvider !== "auto")
    warn(
      "ignored_setting",
      `defaultProvider in tools.json was ignored: there is no provider "${defaultProvider}".`,
    );
  const performance = ({ name }: SearchProvider): number => {
    const recent =
      selectionStrategy === "best-performing" && store.outcomes.of(name, Date.now() - PERFORMANCE_WINDOW_MS);
    if (!recent) return 0.5;
    return (
      0.5 * recent.successRate +
      (0.3 * recent.successRate) / (1 + recent.meanMs / 1000) +
      0.2 * Math.min(1, recent.meanItems / (query?.limit ?? 8))
    );
  };
  // Performance is at most 1, so it only orders providers that the default and the category leave equal.
  const merit = (provider: SearchProvider): number =>
    (provider === first ? 4 : 0) +
    (query?.category && provider.filters.categories?.includes(query.category) ? 2 : 0) +
    performance(provider);
  const merits = new Map(eligible.map((provider) => [provider, merit(provider)]));
  return eligible.toSorted((a, b) => (merits.get(b) ?? 0) - (merits.get(a) ?? 0));
}
