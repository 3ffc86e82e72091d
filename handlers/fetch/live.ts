import { defineSetting, integer } from "../../runtime/config/setting.ts";
import { withoutPassword } from "../../runtime/config/settings.ts";
import { Failure } from "../../runtime/failure.ts";
import type { Snapshot } from "../../runtime/store/snapshots.ts";
import type { Context } from "../command.ts";
import { pageUrl, webUrl } from "../shared/url.ts";
import { type Body, download, openFile } from "./body.ts";
import { type Extracted, extract } from "./extract.ts";
import { readGitHubFile } from "./github-file.ts";
import type { ReadInput } from "./input.ts";
import { EXTERNAL_FETCH, SCRAPLING } from "./processors/settings.ts";
import { failedReading, type Reading, toSeenReading } from "./reading.ts";
import { withRendering } from "./render.ts";
import { readThroughService } from "./routes.ts";
import { profileFor, readSignedIn } from "./signed-in.ts";
import { fragmentOf, resolveTarget } from "./target.ts";
import { httpFailure } from "./verdict.ts";
import { readVideo, withStandIn } from "./video/index.ts";

export const CACHE_SECONDS = defineSetting({
  name: "NORTHSTAR_CACHE_SECONDS",
  description: "How long a page is served from the store before it is read again.",
  schema: integer(0, 31_536_000, 900),
});

const MAX_FORWARDS = 4;
const WORTH_ANOTHER_READER = ["blocked", "rate_limited", "needs_javascript", "upstream_error"];

/** Reads one URL or file. A failure comes back as a reading, so that the rest of a batch goes on. */
export async function readLive(target: string, input: ReadInput, context: Context): Promise<Reading> {
  const variant = [input.mode === "raw" && "raw", input.full && "full", input.pages && `pages=${input.pages}`]
    .filter(Boolean)
    .join(" ");
  let url = withoutPassword(target);
  try {
    const place = await resolveTarget(target, context);
    if (typeof place !== "string") url = pageUrl(place);
    const video = await readVideo(place, input, context);
    if (video) return video;
    if (typeof place === "string") {
      if (input.render)
        context.warn("ignored_argument", "`render` was ignored: it applies only to web pages.");
      const body = await openFile(place, context);
      return await toSeenReading(body, await extract(body, input, context), { url: body.url, variant });
    }
    const profile = profileFor(place, context);
    if (profile) {
      if (input.render)
        context.warn("ignored_argument", "`render` was ignored: signed-in reads run no scripts.");
      const origin = { url, variant: `${variant} profile=${profile.name}`.trim() };
      const snapshot =
        profile.cache && !input.fresh ? await fromCache(url, origin.variant, context) : undefined;
      const reading = snapshot
        ? { snapshot, cached: true }
        : await readSignedIn(place, profile, origin, input, context);
      return { ...reading, fragment: fragmentOf(place) };
    }
    const signedIn = place.username !== "" || place.password !== "";
    const cached =
      input.fresh || input.render || signedIn ? undefined : await fromCache(url, variant, context);
    const file = cached || signedIn ? undefined : await readGitHubFile({ url, variant }, input, context);
    if (file) return { ...file, fragment: fragmentOf(place) };

    const served = cached
      ? { snapshot: cached, cached: true }
      : variant === "" && !signedIn && !input.render
        ? await readThroughService(place, url, context)
        : undefined;
    if (served) return { ...(await withStandIn(served, place, context)), fragment: fragmentOf(place) };

    const [body, extracted] = await readPage(place, input, context);
    const direct = await toSeenReading(body, extracted, { url, variant, private: signedIn || undefined });
    const own = await withRendering(direct, place, input, context);
    const reading = mayRescue(own, input, context)
      ? await (await import("./processors/rescue.ts")).rescue(own, place, input, context)
      : own;
    return { ...reading, fragment: fragmentOf(place) };
  } catch (error) {
    context.signal.throwIfAborted();
    return failedReading(Failure.from(error), { url, variant });
  }
}

/** No other reader can give the bytes as sent, or chosen pages of a PDF. */
function mayRescue(
  { failure }: Reading,
  { mode, pages }: ReadInput,
  { settings, programs }: Context,
): boolean {
  if (!failure || !WORTH_ANOTHER_READER.includes(failure.code) || mode === "raw" || pages) return false;
  return settings.get(EXTERNAL_FETCH) || programs.has(SCRAPLING);
}

/** Follows pages that only forward, each through the same guard as a redirect. */
async function readPage(first: URL, input: ReadInput, context: Context): Promise<[Body, Extracted]> {
  const accept =
    input.mode === "raw"
      ? "*/*"
      : `${input.full || input.render ? "" : "text/markdown, "}text/html;q=0.9, */*;q=0.8`;
  for (let url = first, forwards = 0; forwards <= MAX_FORWARDS; forwards++) {
    context.progress(`Reading ${url.host}`);
    const body = await download(url, accept, context);
    const extracted = await extract(body, input, context).catch((error: unknown): Extracted => {
      const failure = httpFailure(body);
      if (!failure) throw error;
      return { content: "", contentType: "", failure };
    });
    const next =
      extracted.forwardsTo && body.status < 300 ? webUrl(extracted.forwardsTo, body.url) : undefined;
    if (!next || pageUrl(next) === pageUrl(new URL(body.url))) return [body, extracted];
    url = next;
  }
  throw new Failure("too_many_redirects", `It forwards more than ${MAX_FORWARDS} times.`, {
    hint: "Use another source.",
  });
}

async function fromCache(url: string, variant: string, context: Context): Promise<Snapshot | undefined> {
  const { store, settings, nested } = context;
  const snapshot = store.snapshots.latest(url, variant);
  if (!snapshot || snapshot.warnings?.some(({ code }) => code === "broken")) return undefined;
  if (snapshot.sight && !nested && snapshot.sight !== (await import("./vision/sight.ts")).sightOf(context))
    return undefined;
  return Date.now() - Date.parse(snapshot.fetchedAt) < settings.get(CACHE_SECONDS) * 1000
    ? snapshot
    : undefined;
}
