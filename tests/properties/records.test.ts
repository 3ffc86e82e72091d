import * as fc from "fast-check";
import { expect } from "vitest";
import { type Aria, descendants, outline } from "../../handlers/browser/outline.ts";
import { timedText } from "../../handlers/media/youtube/player.ts";
import { toBibtex } from "../../handlers/research/bibtex.ts";
import { oneLine } from "../../handlers/shared/text.ts";
import { Settings } from "../../runtime/config/settings.ts";
import { bun, deno, npm, pnpm, yarn } from "../../runtime/lockfiles/javascript.ts";
import { bundler, cargo, goMod, requirements } from "../../runtime/lockfiles/others.ts";
import { toProviderReply } from "../../runtime/providers/reply.ts";
import { testApp } from "../support/app.ts";
import { send, serve } from "../support/loopback.ts";
import { anyText, property, soup, word } from "../support/property.ts";

const json = JSON.stringify;
const LOCKFILES = [
  [npm, (name, version) => json({ packages: { [`node_modules/${name}`]: { version } } })],
  [pnpm, (name, version) => `packages:\n  '${name}@${version}(peer@1.0.0)': {}\n`],
  [yarn, (name, version) => `"${name}@^1", "${name}@^2":\n  version "${version}"\n`],
  [bun, (name, version) => json({ packages: { [name]: [`${name}@${version}`] } })],
  [deno, (name, version) => json({ npm: { [`${name}@${version}_peer@1.0.0`]: {} } })],
  [cargo, (name, version) => `[[package]]\nname = "${name}"\nversion = "${version}"\nsource = "registry"\n`],
  [requirements, (name, version) => `# pinned\n${name}[extra] == ${version} ; python_version > "3"\n`],
  [goMod, (name, version) => `require (\n\n\ta.test/${name} v${version} // indirect\n)\n`],
  [bundler, (name, version) => `GEM\n  specs:\n    ${name} (${version}-java)\n`],
] satisfies [unknown, (name: string, version: string) => string][];

property(
  "every lockfile gives a package's version, with either line ending",
  fc.tuple(
    fc.constantFrom(...LOCKFILES),
    fc.stringMatching(/^[a-z]{2}[\w.-]{0,8}[a-z]$/),
    fc.tuple(fc.nat(99), fc.nat(99), fc.nat(99)),
    fc.constantFrom("\n", "\r\n"),
  ),
  async ([[read, write], name, numbers, ending]) => {
    const version = numbers.join(".");
    const entries = await read(write(name, version).replaceAll("\n", ending), {
      workspace: "",
      manifest: async () => undefined,
    });
    expect(entries).toContainEqual(expect.objectContaining({ name, version }));
  },
);

property(
  "a sitemap gives its pages, escaped or in CDATA",
  fc.tuple(fc.uniqueArray(soup([..."ab&'é="], 6), { minLength: 1, maxLength: 10 }), fc.boolean()),
  async ([names, isCdata]) => {
    const urls = () => names.map((name) => `${site.origin}/p${name}`);
    const entry = (url: string) =>
      `<url>\n<loc> ${isCdata ? `<![CDATA[${url}]]>` : url.replaceAll("&", "&amp;")} </loc></url>`;
    const site = await serve(({ url }, response) =>
      url.pathname === "/sitemap.xml"
        ? send(response, "application/xml", `\uFEFF<urlset>${urls().map(entry).join("")}</urlset>`)
        : send(response, "text/plain", "", 404),
    );
    const { data } = await testApp().call("fetch.read", { url: site.origin, siteMap: true });
    expect(data.results.map(({ url }: { url: string }) => url)).toEqual(
      urls().map((url) => new URL(url).href),
    );
  },
  3,
);

property(
  "captions keep every word, with its time",
  fc.array(fc.tuple(fc.nat(), fc.array(anyText))),
  (cues) => {
    const events = cues.map(([tStartMs, parts]) => ({
      tStartMs,
      segs: [...parts, "\nend"].map((utf8) => ({ utf8 })),
    }));
    const reply = toProviderReply({ status: 200, bytes: Buffer.from(json({ events })) }, new Settings([]));
    expect(timedText.parse(reply)).toEqual(
      cues.map(([ms, parts]) => ({ seconds: ms / 1000, text: oneLine(`${parts.join("")} end`) })),
    );
  },
);

property(
  "no text can end a BibTeX field early, and keys are distinct",
  fc.array(
    fc.record({
      title: anyText,
      url: anyText,
      doi: anyText,
      venue: anyText,
      authors: fc.array(anyText, { maxLength: 2 }),
    }),
    { minLength: 1, maxLength: 4 },
  ),
  (works) => {
    const entries = toBibtex([...works, ...works]).split("\n\n");
    expect(new Set(entries.map((entry) => entry.split("\n")[0])).size).toBe(works.length * 2);
    for (const field of entries.flatMap((entry) => entry.split("\n").slice(1, -1))) {
      let inner = /^ {2}\w+ = \{(.*)\},$/.exec(field)?.[1] ?? "{";
      while (/\{[^{}]*\}/.test(inner)) inner = inner.replace(/\{[^{}]*\}/g, "");
      expect(inner).not.toMatch(/[{}]/);
    }
  },
);

const { aria } = fc.letrec<{ aria: Aria }>((tie) => ({
  aria: fc.oneof(
    { maxDepth: 4 },
    word,
    fc.record({
      role: fc.constantFrom(..."generic link button textbox heading row group strong main list".split(" ")),
      name: fc.option(word, { nil: undefined }),
      ref: fc.uuid(),
      children: fc.array(tie("aria"), { maxLength: 3 }),
    }),
  ),
}));

property(
  "a compacted snapshot shows each control once, and the text between them",
  fc.array(aria),
  (nodes) => {
    const shown = outline(nodes, { refOf: ({ ref = "" }) => ref, urls: false }).join("\n");
    for (const { role, ref } of descendants(nodes)) {
      if (/link|button|textbox/.test(role)) expect(shown.split(`[${ref}]`)).toHaveLength(2);
    }
    for (const node of nodes) if (typeof node === "string") expect(shown).toContain(node);
  },
);
