import * as v from "valibot";
import { flag, oneOf, wholeNumber, words } from "../shared/fields.ts";
import { type Action, PLATFORMS } from "./actions.ts";

export const Query = words(500, "What to search for");

/** The fields that `search` and `read` share. */
export const Fields = v.object({
  platform: oneOf(PLATFORMS, "Where to look"),
  query: v.optional(Query),
  postId: v.optional(words(2000, "A post's id")),
  commentId: v.optional(words(100, "A comment's id")),
  user: v.optional(words(200, "A user's handle; on XiaoHongShu, their id")),
  community: v.optional(words(200, "A subreddit, V2EX node or Facebook group")),
  topic: v.optional(words(100, "A V2EX topic's id")),
  url: v.optional(words(2000, "The address of a post, user or community, in place of its id")),
  feedVariant: v.optional(
    words(20, "twitter: for-you, following. xiaohongshu notifications: mentions, likes, connections"),
  ),
  sort: v.optional(words(20, "The order, such as top or new; each action has its own")),
  timeRange: v.optional(oneOf(["hour", "day", "week", "month", "year", "all"], "How far back, on Reddit")),
  includeReplies: flag("With get_comments, also the replies to each comment"),
  limit: v.optional(wholeNumber(1, 100, "Records to return"), 20),
  cursor: v.optional(words(500, "The nextCursor of the same call")),
});

export type SocialRequest = v.InferOutput<typeof Fields> & { action: Action };
