import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { enabledTools } from "../handlers/tools/index.ts";
import { loadSettings } from "../runtime/config/load.ts";
import type { Host } from "./host.ts";

/** Which of our tools Pi holds. Pi can't unregister one, so a tool that is switched off is made inactive. */
export class ToolShelf {
  readonly #api: ExtensionAPI;
  readonly #host: Host;
  readonly #registered = new Set<string>();
  #offered: string[] = [];

  constructor(api: ExtensionAPI, host: Host) {
    this.#api = api;
    this.#host = host;
  }

  /** Offers exactly the tools that the settings name. Returns those that another extension owns. */
  async sync(cwd: string): Promise<string[]> {
    const wanted = await enabledTools(await loadSettings(cwd));
    const known = this.#api.getAllTools().map(({ name }) => name);
    const taken = wanted
      .map(({ name }) => name)
      .filter((name) => known.includes(name) && !this.#registered.has(name));
    const ours = wanted.filter(({ name }) => !taken.includes(name));
    const names = ours.map(({ name }) => name);
    const dropped = this.#offered.filter((name) => !names.includes(name));
    const restored = names.filter((name) => this.#registered.has(name) && !this.#offered.includes(name));

    for (const tool of ours.filter(({ name }) => !this.#registered.has(name))) {
      const { defineTool } = await import("./tool.ts");
      this.#api.registerTool(defineTool(tool, this.#host));
      this.#registered.add(tool.name);
    }
    // Left alone otherwise, so that Pi's own --tools still narrows the list.
    if (dropped.length + restored.length > 0) {
      const active = this.#api.getActiveTools().filter((name) => !dropped.includes(name));
      this.#api.setActiveTools([...new Set([...active, ...restored])]);
    }
    this.#offered = names;
    return taken;
  }
}
