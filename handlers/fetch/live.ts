import { defineSetting, integer } from "../../runtime/config/setting.ts";
import { withoutPassword } from "../../runtime/config/settings.ts";
import { Failure } from "../../runtime/failure.ts";
import type { Warning } from "../../runtime/result.ts";
import type { Snapshot, SnapshotDraft } from "../../runtime/store/snapshots.ts";
import type { Context } from "../command.ts";
import { count, oneLine, shorten, stripControls } from "../shared/text.ts";
import { type Body, download, openFile } from "./body.ts";
import { type Extracted, extract } from "./extract.ts";
import type { ReadInput } from "./input.ts";
import { pageUrl, resolveTarget } from "./target.ts";
import { httpFailure, statusOf } from "./verdict.ts";

export const CACHE_SECONDS = defineSetting({
  name: "NORTHSTAR_CACHE_SECONDS",
  description: "How long a page is served from the store before it is read again.",
  schema: integer(0, 31_536_000, 900),
});

const MAX_TITLE_CHARS = 300;

export interface Reading {
  snapshot: SnapshotDraft | Snapshot;
  cached?: boolean;
  failure?: Failure | undefined;
}

/** Reads one URL or file. A failure comes back as a reading, so that the rest of a batch goes on. */
export async function readLive(target: string, input: ReadInput, context: Context): Promise<Reading> {
  const variant = [input.mode === "raw" && "raw", input.full && "full", input.pages && `pages=${input.pages}`]
    .filter(Boolean)
    .join(" ");
  let url = withoutPassword(target);
  try {
    const place = await resolveTarget(target, context);
    if (typeof place === "string") {
      const body = await openFile(place, context);
      return toReading(body, await extract(body, input, context), { url: body.url, variant });
    }
    url = pageUrl(place);
    const signedIn = place.username !== "" || place.password !== "";
    const cached = input.fresh || signedIn ? undefined : fromCache(url, variant, context);
    if (cached) return { snapshot: cached, cached: true };

    context.progress(`Reading ${place.host}`);
    const body = await download(place, input.mode === "raw" ? "*/*" : "text/html, */*;q=0.8", context);
    const extracted = await extract(body, input, context).catch((error: unknown) => {
      throw httpFailure(body) ?? error;
    });
    return toReading(body, extracted, { url, variant, private: signedIn || undefined });
  } catch (error) {
    context.signal.throwIfAborted();
    const failure = Failure.from(error);
    const empty = { finalUrl: url, title: "", contentType: "", content: "" };
    return { snapshot: { kind: "failure", url, variant, status: statusOf(failure), ...empty }, failure };
  }
}

function fromCache(url: string, variant: string, { store, settings }: Context): Snapshot | undefined {
  const snapshot = store.snapshots.latest(url, variant);
  if (!snapshot || snapshot.warnings?.some(({ code }) => code === "broken")) return undefined;
  return Date.now() - Date.parse(snapshot.fetchedAt) < settings.get(CACHE_SECONDS) * 1000
    ? snapshot
    : undefined;
}

function toReading(
  body: Body,
  { title, content, partial, failure: found, warnings = [], ...details }: Extracted,
  origin: Pick<SnapshotDraft, "url" | "variant" | "private">,
): Reading {
  const failure = httpFailure(body) ?? found;
  const snapshot: SnapshotDraft = {
    ...origin,
    ...details,
    kind: failure ? "failure" : "page",
    finalUrl: pageUrl(new URL(body.url)),
    title: shorten(oneLine(title ?? ""), MAX_TITLE_CHARS),
    status: failure ? statusOf(failure) : partial || body.cut ? "partial" : "complete",
    content: stripControls(content),
    warnings: [...cutWarning(body), ...warnings],
  };
  return { snapshot, failure };
}

function cutWarning({ cut, bytes }: Body): Warning[] {
  const size = count(bytes.length, "byte");
  if (cut === "broken")
    return [{ code: cut, message: `The download broke off after ${size}. Read it again.` }];
  return cut
    ? [{ code: cut, message: `Only the first ${size} were read; the rest is past the size limit.` }]
    : [];
}
