import { coreSettings } from "../runtime/config/core.ts";
import { SERVE_TOKEN } from "../runtime/config/serve.ts";
import type { Setting } from "../runtime/config/setting.ts";
import { loadAllCommands } from "./domains.ts";
import { toolSettings } from "./tools/index.ts";

/** Every declared setting, grouped by the domain that first declares it. */
export async function allSettings(): Promise<Map<string, Setting[]>> {
  const owners = [
    ...(await loadAllCommands()),
    { id: "tools", settings: toolSettings },
    { id: "serve", settings: [SERVE_TOKEN] },
    { id: "general", settings: coreSettings },
  ];
  const groups = new Map<string, Setting[]>();
  const seen = new Set<string>();
  for (const { id, settings = [] } of owners) {
    const [domain = id] = id.split(".");
    for (const setting of settings) {
      if (!seen.has(setting.name)) groups.set(domain, [...(groups.get(domain) ?? []), setting]);
      seen.add(setting.name);
    }
  }
  return groups;
}
