export const PLATFORMS = [
  "twitter",
  "reddit",
  "xiaohongshu",
  "facebook",
  "instagram",
  "v2ex",
  "linkedin",
] as const;
export type Platform = (typeof PLATFORMS)[number];

export const READ_ACTIONS = [
  "get_post",
  "get_topic",
  "get_thread",
  "get_comments",
  "get_comment_replies",
  "get_profile",
  "get_user_posts",
  "get_user_comments",
  "get_followers",
  "get_following",
  "get_feed",
  "get_trending",
  "get_saved",
  "get_notifications",
  "get_community",
  "get_community_posts",
] as const;
export type Action = "search" | (typeof READ_ACTIONS)[number];

/** Actions that read one thing, and so give all of its text. The others list snippets. */
export const IN_FULL: ReadonlySet<Action> = new Set([
  "get_post",
  "get_topic",
  "get_thread",
  "get_comments",
  "get_comment_replies",
  "get_profile",
  "get_community",
]);
