import * as v from "valibot";
import { Failure } from "../../../runtime/failure.ts";
import { callProvider } from "../../../runtime/providers/call.ts";
import type { Provider } from "../../../runtime/providers/provider.ts";
import { statedDay } from "../../shared/dates.ts";
import { pathOf, type Reader, unsupportedUrl } from "./reader.ts";
import { type Release, releaseDocument } from "./release.ts";

const PAGE = /^\/package\/((?:@[\w.~-]+\/)?\w[\w.~-]*)(?:\/v\/([\w.+-]+))?$/;
/** Only the record of all versions has the README and the dates. */
const MAX_RECORD_BYTES = 64 * 2 ** 20;
const NO_README = "ERROR: No README data found!";

// The registry keeps whatever an author wrote, so an odd field must not lose the package.
const text = v.fallback(v.optional(v.string()), undefined);
const ranges = v.fallback(v.record(v.string(), v.string()), {});

const Package = v.object({
  name: v.string(),
  "dist-tags": ranges,
  versions: v.optional(v.record(v.string(), v.unknown()), {}),
  time: v.optional(v.record(v.string(), text), {}),
  readme: text,
});

const Manifest = v.object({
  description: text,
  deprecated: v.fallback(v.union([v.string(), v.boolean()]), false),
  license: v.optional(v.union([v.object({ type: v.string() }), text])),
  repository: v.optional(v.union([v.object({ url: v.string() }), text])),
  homepage: text,
  readme: text,
  engines: ranges,
  dependencies: ranges,
  peerDependencies: ranges,
});

const listed = (needs: Record<string, string>): string =>
  Object.entries(needs)
    .map((need) => need.join(" "))
    .join(", ");

export const npmRelease: Provider<{ name: string; version?: string }, Release> = {
  name: "npm",
  base: "https://registry.npmjs.org",
  checked: "the fields that the npm client shows",
  request: ({ name }) => ({ path: `/${name.replace("/", "%2f")}`, maxBytes: MAX_RECORD_BYTES }),
  parse(reply, { version: wanted = "latest" }) {
    const { name, "dist-tags": tags, versions, time, readme: general } = reply.json(Package);
    const version = Object.hasOwn(tags, wanted) ? String(tags[wanted]) : wanted;
    if (!Object.hasOwn(versions, version)) {
      throw new Failure("not_found", `${name} has no version ${wanted}.`, {
        hint: tags.latest ? `Its latest is ${tags.latest}.` : "It may have been unpublished.",
      });
    }
    const chosen = reply.json(v.object({ versions: v.object({ [version]: Manifest }) }));
    const manifest = chosen.versions[version] as v.InferOutput<typeof Manifest>;
    const { deprecated, license, repository } = manifest;
    const [own, shared] = [manifest.readme, general].map((each) => (each === NO_README ? "" : each));
    return {
      name,
      version,
      summary: manifest.description,
      published: statedDay(time[version]),
      withdrawn: deprecated
        ? { how: "deprecated", reason: deprecated === true ? "" : deprecated }
        : undefined,
      facts: [
        ["Latest version", tags.latest],
        ["Licence", typeof license === "object" ? license.type : license],
        ["Repository", typeof repository === "object" ? repository.url : repository],
        ["Homepage", manifest.homepage],
        ["Engines", listed(manifest.engines)],
        ["Dependencies", listed(manifest.dependencies)],
        ["Peer dependencies", listed(manifest.peerDependencies)],
      ],
      readme: own || shared,
      readmeDoubt:
        !own && shared && version !== tags.latest
          ? "This is the package's current README, NOT this version's, which the registry's API doesn't give."
          : undefined,
    };
  },
};

export const readNpm: Reader = async (url, context) => {
  const [, name, version] = pathOf(url).match(PAGE) ?? [];
  if (!name || (url.searchParams.get("activeTab") ?? "readme") !== "readme") throw unsupportedUrl();
  return releaseDocument(await callProvider(npmRelease, { name, version }, context), context);
};
