import type { Ask } from "../ask.ts";
import type { Backend, Page, Route } from "../backend.ts";
import type { Item } from "../item.ts";
import { option } from "./local.ts";
import { many, one, readRows, viaOpencli } from "./opencli.ts";
import { COMMENT_SORTS, postOrderOptions, searchOptions } from "./reddit-options.ts";
import { SITE } from "./reddit-records.ts";
import { field, type Row, type Shape, toItem } from "./rows.ts";

const POST: Shape = { kind: "post", page: SITE };
/** Reddit's own limit, so that nothing is cut. */
const MAX_POST_CHARS = 40_000;

/** Its rows are laid out for a terminal: the title is inside the post's text, and replies are indented. */
function threadItem(row: Row, postId: string): Item {
  const page = `${SITE}/comments/${postId}/`;
  const text = field(row, "text");
  if (row.type === "POST") {
    const [title = "", ...lines] = text.split("\n");
    return { ...toItem(row, { kind: "post", page }), id: postId, title, text: lines.join("\n") };
  }
  const depth = Number(field(row, "type").slice(1)) || 0;
  return {
    ...toItem(row, { kind: "comment", page }),
    depth,
    text: depth > 0 ? text.replace(/^ *> /gm, "") : text,
  };
}

const thread =
  (withReplies: (ask: Ask) => boolean, pick: (page: Page) => Page): Route =>
  async (ask, context) => {
    const postId = ask.need("postId");
    const deep = withReplies(ask);
    const rows = await readRows(
      [
        "reddit",
        "read",
        postId,
        ...option("sort", ask.choice("sort", COMMENT_SORTS)),
        "--limit=100",
        `--depth=${deep ? 10 : 1}`,
        "--replies=100",
        `--max-length=${MAX_POST_CHARS}`,
      ],
      context,
    );
    const stubs = rows.filter((row) => !row.author && (deep || !row.type));
    return pick({
      items: rows.filter((row) => row.author).map((row) => threadItem(row, postId)),
      omitted: stubs.reduce((sum, row) => sum + Number(/\d+/.exec(field(row, "text"))?.[0] ?? 0), 0),
    });
  };

export const redditOpencli: Backend = {
  ...viaOpencli,
  routes: {
    search: many((ask) => [["reddit", "search", ask.queryWord(), ...searchOptions(ask)], POST]),
    get_post: thread(
      () => false,
      ({ items }) => ({ items: items.slice(0, 1) }),
    ),
    get_thread: thread(
      () => true,
      (page) => page,
    ),
    get_comments: thread(
      (ask) => ask.take("includeReplies"),
      (page) => ({ ...page, items: page.items.slice(1) }),
    ),
    get_profile: one((ask) => [
      ["reddit", "user", ask.need("user")],
      { kind: "profile", page: `${SITE}/user/${ask.need("user")}` },
    ]),
    get_user_posts: many((ask) => [["reddit", "user-posts", ask.need("user")], POST]),
    get_user_comments: many((ask) => [
      ["reddit", "user-comments", ask.need("user")],
      { kind: "comment", page: SITE, cutAt: 301 },
    ]),
    get_feed: many(() => [["reddit", "home"], POST]),
    get_trending: many(() => [["reddit", "popular"], POST]),
    get_saved: many(() => [["reddit", "saved"], POST]),
    get_community: one((ask) => [
      ["reddit", "subreddit-info", ask.need("community")],
      { kind: "community", page: SITE },
    ]),
    get_community_posts: many((ask) => [
      ["reddit", "subreddit", ask.need("community"), ...postOrderOptions(ask)],
      POST,
    ]),
  },
};
