import { Failure } from "../../../runtime/failure.ts";
import type { Ask } from "../ask.ts";
import type { Backend } from "../backend.ts";
import { option } from "./local.ts";
import { many, one, readRows, viaOpencli } from "./opencli.ts";
import { field, type Shape, toItem } from "./rows.ts";
import { conversationRoutes, FEEDS, SORTS, SITE as X } from "./tweets.ts";
import { SITE as XHS } from "./xhs.ts";

const TWEET: Shape = { kind: "post", page: X };
const TWEETER: Shape = { kind: "profile", page: X, url: (row) => `${X}/${field(row, "screen_name")}` };
const TREND: Shape = {
  kind: "trend",
  page: X,
  url: (row) => `${X}/search?q=${encodeURIComponent(field(row, "topic"))}`,
};

export const twitterOpencli: Backend = {
  ...viaOpencli,
  routes: {
    search: many((ask) => [
      [
        "twitter",
        "search",
        ask.queryWord(),
        ...option("product", ask.choice("sort", SORTS)?.replace("latest", "live")),
        ...option("from", ask.subject("user")),
      ],
      TWEET,
    ]),
    ...conversationRoutes(async (id, count, context) =>
      (await readRows(["twitter", "thread", id, ...option("limit", count)], context)).map((row) =>
        toItem(row, TWEET),
      ),
    ),
    get_profile: one((ask) => [["twitter", "profile", ask.need("user")], TWEETER]),
    get_user_posts: many((ask) => [["twitter", "tweets", ask.need("user")], TWEET]),
    get_followers: many((ask) => [["twitter", "followers", ask.need("user")], TWEETER]),
    get_following: many((ask) => [["twitter", "following", ask.need("user")], TWEETER]),
    get_feed: many((ask) => [
      ["twitter", "timeline", ...option("type", ask.choice("feedVariant", FEEDS))],
      TWEET,
    ]),
    get_trending: many(() => [["twitter", "trending"], TREND]),
    get_saved: many(() => [["twitter", "bookmarks"], TWEET]),
    get_notifications: many(() => [
      ["twitter", "notifications"],
      { kind: "notification", page: `${X}/notifications` },
    ]),
  },
};

const NOTE: Shape = { kind: "post", page: XHS };

export const xiaohongshuOpencli: Backend = {
  ...viaOpencli,
  maxLimits: { get_comments: 50 },
  routes: {
    search: many((ask) => [["xiaohongshu", "search", ask.queryWord()], NOTE]),
    get_post: one((ask) => [
      ["xiaohongshu", "note", ask.signedNote()],
      { kind: "post", page: ask.signedNote() },
    ]),
    get_comments: many((ask) => [
      ["xiaohongshu", "comments", ask.signedNote(), `--with-replies=${ask.take("includeReplies")}`],
      { kind: "comment", page: ask.signedNote() },
    ]),
    get_user_posts: many((ask) => [["xiaohongshu", "user", ask.need("user")], NOTE]),
    get_feed: many(() => [["xiaohongshu", "feed"], NOTE]),
    get_saved: many((ask) => [["xiaohongshu", "saved", ...option("id", ask.subject("user"))], NOTE]),
    get_notifications: many((ask) => [
      [
        "xiaohongshu",
        "notifications",
        ...option("type", ask.choice("feedVariant", ["mentions", "likes", "connections"])),
      ],
      { kind: "notification", page: `${XHS}/notification` },
    ]),
  },
};

const FACEBOOK = "https://www.facebook.com";

export const facebookOpencli: Backend = {
  ...viaOpencli,
  maxLimits: { search: 50, get_feed: 50 },
  routes: {
    search: many((ask) => [
      ["facebook", "search", ask.queryWord()],
      { kind: "link", page: FACEBOOK, cutAt: 150 },
    ]),
    get_profile: one((ask) => [
      ["facebook", "profile", ask.need("user")],
      { kind: "profile", page: `${FACEBOOK}/${ask.need("user")}` },
    ]),
    get_feed: many(() => [["facebook", "feed"], { kind: "post", page: FACEBOOK, cutAt: 120 }]),
    get_notifications: many(() => [
      ["facebook", "notifications"],
      { kind: "notification", page: `${FACEBOOK}/notifications` },
    ]),
    // OpenCLI can list the user's own groups, and read no other.
    async get_community(ask, context) {
      const wanted = ask.subject("community")?.toLowerCase();
      const rows = await readRows(
        ["facebook", "groups", ...option("limit", wanted ? 100 : ask.limit)],
        context,
      );
      const groups = rows.map((row) => toItem(row, { kind: "community", page: `${FACEBOOK}/groups` }));
      if (!wanted) return { items: groups };
      const items = groups.filter(
        ({ title, url }) =>
          title.toLowerCase().includes(wanted) || url.toLowerCase().split("/").includes(wanted),
      );
      if (items.length > 0) return { items };
      throw new Failure("not_found", "That is not among the groups that Facebook lists as yours.", {
        hint: "Leave `community` out to list them.",
      });
    },
  },
};

const INSTAGRAM = "https://www.instagram.com";
const ACCOUNT: Shape = {
  kind: "profile",
  page: INSTAGRAM,
  url: (row) => `${INSTAGRAM}/${field(row, "username")}/`,
  cutAt: 120,
};
/** Its posts come with no address, so each points at its author. */
const PHOTO: Shape = {
  kind: "post",
  page: INSTAGRAM,
  url: (row) => `${INSTAGRAM}/${field(row, "user")}/`,
  cutAt: 100,
};

export const instagramOpencli: Backend = {
  ...viaOpencli,
  routes: {
    search: many((ask) => [["instagram", "search", ask.queryWord()], ACCOUNT]),
    get_profile: one((ask) => [["instagram", "profile", ask.need("user")], ACCOUNT]),
    get_user_posts: many((ask) => [
      ["instagram", "user", ask.need("user")],
      { ...PHOTO, url: () => `${INSTAGRAM}/${ask.need("user")}/` },
    ]),
    get_followers: many((ask) => [["instagram", "followers", ask.need("user")], ACCOUNT]),
    get_following: many((ask) => [["instagram", "following", ask.need("user")], ACCOUNT]),
    get_trending: many(() => [["instagram", "explore"], PHOTO]),
    get_saved: many(() => [["instagram", "saved"], PHOTO]),
  },
};

const LINKEDIN = "https://www.linkedin.com";
const profileUrl = (ask: Ask): string => `${LINKEDIN}/in/${ask.need("user")}/`;

export const linkedinOpencli: Backend = {
  ...viaOpencli,
  // Each search for people draws on LinkedIn's monthly allowance.
  maxLimits: { search: 10 },
  routes: {
    search: many((ask) => [
      ["linkedin", "people-search", ask.queryWord()],
      { kind: "profile", page: LINKEDIN },
    ]),
    get_profile: one((ask) => [
      ["linkedin", "profile-read", ...option("profile-url", profileUrl(ask))],
      { kind: "profile", page: profileUrl(ask) },
    ]),
    get_user_posts: many((ask) => [
      ["linkedin", "posts", ...option("profile-url", profileUrl(ask))],
      { kind: "post", page: profileUrl(ask) },
    ]),
    get_feed: many(() => [["linkedin", "timeline"], { kind: "post", page: `${LINKEDIN}/feed/` }]),
  },
};
