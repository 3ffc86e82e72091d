import type { Context } from "../../command.ts";
import { asksForFrames, type ReadInput } from "../input.ts";
import type { Reading } from "../reading.ts";
import { VIDEO_GEMINI, VIDEO_PERPLEXITY } from "./settings.ts";

/* Every fetch passes through here, so all that does the work is imported on first use. */

const VIDEO_FILE = /\.(mp4|m4v|mov|mkv|webm|avi|mpe?g)$/i;
const YOUTUBE_VIDEO =
  /^(?:(?:www\.|m\.)?youtube\.com\/(?:watch\?(?:.*&)?v=|shorts\/|live\/|embed\/)|youtu\.be\/)([\w-]{11})(?![\w-])/;

/** The reading of a local video, or of a YouTube video's frames. Undefined for anything else. */
export async function readVideo(
  place: URL | string,
  input: ReadInput,
  context: Context,
): Promise<Reading | undefined> {
  if (typeof place === "string" && VIDEO_FILE.test(place) && input.mode !== "raw")
    return (await import("./local.ts")).readLocalVideo(place, input, context);
  if (!asksForFrames(input)) return undefined;
  const id = typeof place !== "string" && youTubeId(place);
  if (id) return (await import("./youtube.ts")).readYouTubeFrames(id, place, input, context);
  context.warn("ignored_argument", "No frames were taken: that works only on local and YouTube videos.");
  return undefined;
}

/** `reading`, with a service's account in place of a YouTube video's missing transcript if that is enabled. */
export async function withStandIn(reading: Reading, place: URL, context: Context): Promise<Reading> {
  // Another command wants evidence, and a service's account is none.
  if (context.nested) return reading;
  const { status, warnings = [], generated } = reading.snapshot;
  const isMissing = status === "blocked" || warnings.some(({ code }) => code === "no_transcript");
  const id = isMissing && !generated && youTubeId(place);
  const isEnabled = id && [VIDEO_GEMINI, VIDEO_PERPLEXITY].some((setting) => context.settings.get(setting));
  return isEnabled ? (await import("./youtube.ts")).withAccount(id, reading, context) : reading;
}

function youTubeId({ host, pathname, search }: URL): string | undefined {
  return `${host}${pathname}${search}`.match(YOUTUBE_VIDEO)?.[1];
}
