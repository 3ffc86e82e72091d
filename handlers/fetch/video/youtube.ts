import { Failure } from "../../../runtime/failure.ts";
import { withRangeRelay } from "../../../runtime/http/range-relay.ts";
import type { Snapshot } from "../../../runtime/store/snapshots.ts";
import type { Context } from "../../command.ts";
import { oneLine, shorten } from "../../shared/text.ts";
import { pageUrl } from "../../shared/url.ts";
import type { ReadInput } from "../input.ts";
import type { Reading } from "../reading.ts";
import { takeFrames } from "./ffmpeg.ts";
import { hasViewer, NO_VIEWER, show } from "./frames.ts";
import { clock, momentsOf } from "./moments.ts";
import { accountOf, warningOf } from "./watchers.ts";
import { findStream } from "./yt-dlp.ts";

/** Built from the id, so that nothing else of the caller's address goes to a program or a service. */
function watchUrlOf(id: string): string {
  return `https://www.youtube.com/watch?v=${id}`;
}

export async function readYouTubeFrames(
  id: string,
  asked: URL,
  input: ReadInput,
  context: Context,
): Promise<Reading> {
  if (context.settings.tools.youtube?.enabled === false)
    throw new Failure("forbidden", "No frames are taken: youtube.enabled is false in tools.json.");
  if (!hasViewer(input, context)) throw new Failure("not_configured", NO_VIEWER.message);
  const url = watchUrlOf(id);
  const stream = await findStream(url, context);
  const moments = momentsOf(input, stream.seconds);
  const frames = await withRangeRelay(stream.url, context.http, (relay) =>
    takeFrames({ relay }, moments, context),
  );
  const { pictures, generated, warnings } = await show({ url, name: id, moments, frames }, input, context);
  const length = stream.seconds ? `, ${clock(stream.seconds)} long` : "";
  const times = frames.map(({ seconds }) => clock(seconds)).join(", ");
  return {
    pictures,
    snapshot: {
      kind: "page",
      url: pageUrl(asked),
      finalUrl: url,
      variant: "frames",
      title: shorten(oneLine(stream.title), 300),
      contentType: "text/plain",
      status: warnings.length > 0 ? "partial" : "complete",
      content: `A YouTube video${length}. Frames were taken at ${times}. Its transcript was not read.`,
      generated,
      warnings,
    },
  };
}

/** Adds a service's account to a reading that has no transcript. It stays partial, since that is no transcript. */
export async function withAccount(id: string, reading: Reading, context: Context): Promise<Reading> {
  const { snapshot, failure } = reading;
  const account = await accountOf({ watchUrl: watchUrlOf(id) }, context);
  for (const { code, message } of account.warnings) context.warn(code, `${snapshot.url}: ${message}`);
  if (!account.generated) return reading;
  const { sourceId, sha256, fetchedAt, warnings = [], ...draft } = snapshot as Snapshot;
  const why = failure ? [warningOf("no_transcript", "Its transcript was not read.", failure)] : [];
  return {
    snapshot: {
      ...draft,
      kind: "page",
      status: "partial",
      generated: account.generated,
      private: draft.private || account.private,
      warnings: [...warnings, ...why],
    },
  };
}
