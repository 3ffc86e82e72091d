import { missingSettings } from "../../runtime/providers/provider.ts";
import type { Capability, Context } from "../command.ts";
import { exa } from "./providers/exa.ts";
import { searchProviders } from "./providers/index.ts";
import { KEYLESS_FALLBACK, selectProviders } from "./selection.ts";

export function capabilities(context: Context): Capability[] {
  const { settings } = context;
  const { candidates, wanted } = selectProviders(context);
  const hasExa = missingSettings(exa, settings).length === 0;
  const keyless = settings.get(KEYLESS_FALLBACK);
  return [
    ...candidates.map(({ name }, place) => ({
      name: `search with ${name}`,
      available: true,
      detail: place < wanted ? "in use" : "stands in when another fails",
    })),
    {
      name: `${searchProviders.length - candidates.length} more search providers`,
      available: false,
      detail: '"northstar providers --all" says what each needs',
    },
    {
      name: "keyless stand-ins for DuckDuckGo",
      available: keyless,
      detail: keyless ? "on" : `set ${KEYLESS_FALLBACK.name}=1`,
    },
    {
      name: "code search",
      available: hasExa,
      detail: hasExa ? "through exa" : "set EXA_API_KEY",
    },
  ];
}
