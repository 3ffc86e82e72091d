import * as v from "valibot";
import { callProvider } from "../../../runtime/providers/call.ts";
import type { Provider } from "../../../runtime/providers/provider.ts";
import { statedDay } from "../../shared/dates.ts";
import { shorten } from "../../shared/text.ts";
import { text } from "../../shared/wire.ts";
import { pathOf, type Reader, unsupportedUrl } from "./reader.ts";
import { type Release, releaseDocument } from "./release.ts";

const PAGE = /^\/project\/(\w[\w.-]*)(?:\/(\w[\w.!+-]*))?$/;
/** Some projects put the licence's whole text in its field. */
const MAX_LICENCE_CHARS = 100;
const MAX_RECORD_BYTES = 32 * 2 ** 20;

const texts = v.nullish(v.array(v.string()), []);

const Project = v.object({
  info: v.object({
    name: v.string(),
    version: v.string(),
    summary: text,
    description: text,
    license: text,
    license_expression: text,
    classifiers: texts,
    home_page: text,
    project_urls: v.nullish(v.record(v.string(), v.string()), {}),
    requires_python: text,
    requires_dist: texts,
    yanked: v.nullish(v.boolean()),
    yanked_reason: text,
  }),
  urls: v.optional(v.array(v.object({ upload_time_iso_8601: text })), []),
  vulnerabilities: v.optional(v.array(v.object({ id: v.string(), fixed_in: texts, withdrawn: text })), []),
});

export const pypiRelease: Provider<{ name: string; version?: string }, Release> = {
  name: "pypi",
  base: "https://pypi.org",
  checked: "its JSON API's documentation",
  request: ({ name, version }) => ({
    path: `/pypi/${name}${version ? `/${encodeURIComponent(version)}` : ""}/json`,
    maxBytes: MAX_RECORD_BYTES,
  }),
  parse(reply) {
    const { info, urls, vulnerabilities } = reply.json(Project);
    const classified = (kind: string): string =>
      info.classifiers
        .flatMap((each) => (each.startsWith(`${kind} ::`) ? each.split(" :: ").slice(-1) : []))
        .join(", ");
    const advisories = vulnerabilities
      .filter(({ withdrawn }) => !withdrawn)
      .map(({ id, fixed_in }) => (fixed_in.length > 0 ? `${id} (fixed in ${fixed_in.join(", ")})` : id));
    return {
      name: info.name,
      version: info.version,
      summary: info.summary,
      published: statedDay(urls[0]?.upload_time_iso_8601),
      withdrawn: info.yanked ? { how: "yanked", reason: info.yanked_reason } : undefined,
      facts: [
        ["Known vulnerabilities", advisories.join("; ")],
        ["Status", classified("Development Status")],
        [
          "Licence",
          info.license_expression || classified("License") || shorten(info.license, MAX_LICENCE_CHARS),
        ],
        ...Object.entries({ Homepage: info.home_page, ...info.project_urls }),
        ["Python", info.requires_python],
        ["Dependencies", info.requires_dist.join(" | ")],
      ],
      readme: info.description === "UNKNOWN" ? "" : info.description,
    };
  },
};

export const readPypi: Reader = async (url, context) => {
  const [, name, version] = pathOf(url).match(PAGE) ?? [];
  if (!name) throw unsupportedUrl();
  return releaseDocument(await callProvider(pypiRelease, { name, version }, context), context);
};
