import * as v from "valibot";
import type { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { Offset } from "../shared/cursor.ts";
import { ListItem } from "../shared/records.ts";
import { count, joinFacts } from "../shared/text.ts";

export const PLATFORMS = ["youtube", "bilibili"] as const;
export type PlatformName = (typeof PLATFORMS)[number];

export const Video = v.object({
  ...ListItem.entries,
  platform: v.picklist(PLATFORMS),
  id: v.string(),
  author: v.optional(v.string()),
  description: v.optional(v.string()),
  durationSeconds: v.optional(v.number()),
  views: v.optional(v.number()),
  likes: v.optional(v.number()),
});
export type Video = v.InferOutput<typeof Video>;

export interface Cue {
  seconds: number;
  text: string;
}

export interface Transcript {
  cues: Cue[];
  language?: string;
  /** Made by speech recognition. Absent where the platform does not say. */
  automatic?: boolean;
  /** Every language that has captions. */
  languages?: string[];
  /** Read with the user's login. */
  private?: boolean;
}

/** A video that could be reached, with its transcript or the reason that it gave none. */
export type Captioned = { video: Video; transcript: Transcript } | { video: Video; failure: Failure };

/** Where a list goes on: YouTube's token, or Bilibili's page and the rows of it already given. */
export const Position = v.object({
  token: v.optional(v.string()),
  page: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  skip: v.optional(Offset),
});
export type Position = v.InferOutput<typeof Position>;

export interface ListRequest {
  /** Without one, what is popular now. */
  query?: string | undefined;
  limit: number;
  position?: Position | undefined;
}

export interface VideoPage {
  videos: Video[];
  next?: Position | undefined;
}

export interface Platform {
  list(request: ListRequest, context: Context): Promise<VideoPage>;
  details(id: string, context: Context): Promise<Video>;
  transcript(id: string, language: string | undefined, context: Context): Promise<Captioned>;
}

export function addressOf(platform: PlatformName, id: string): Pick<Video, "platform" | "id" | "url"> {
  const page =
    platform === "youtube" ? "https://www.youtube.com/watch?v=" : "https://www.bilibili.com/video/";
  return { platform, id, url: page + encodeURIComponent(id) };
}

/** `4:05`, or `1:04:05`. */
export function clock(time: number): string {
  const [hours, minutes, seconds] = [time / 3600, (time / 60) % 60, time % 60].map(Math.floor);
  const padded = (part = 0): string => String(part).padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(seconds)}` : `${minutes}:${padded(seconds)}`;
}

export function factsOf({ author, durationSeconds, views, likes }: Video): string {
  return joinFacts([
    author,
    durationSeconds && clock(durationSeconds),
    views !== undefined && count(views, "view"),
    likes !== undefined && count(likes, "like"),
  ]);
}
