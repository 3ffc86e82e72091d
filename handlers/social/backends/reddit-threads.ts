import { Failure } from "../../../runtime/failure.ts";
import type { Context } from "../../command.ts";
import type { Ask } from "../ask.ts";
import type { Backend, Page } from "../backend.ts";
import type { Item } from "../item.ts";
import { COMMENT_SORTS } from "./reddit-options.ts";
import type { Branch, Thread } from "./reddit-records.ts";

/** The most that Reddit sends at once. */
const THREAD_COMMENTS = 500;

type Load = (
  wanted: { postId: string; limit: number; sort?: string | undefined; comment?: string },
  context: Context,
) => Promise<Thread>;

/** The four actions that are views of one Reddit thread. */
export function threadRoutes(load: Load): Backend["routes"] {
  const whole = (ask: Ask): Parameters<Load>[0] => ({
    postId: ask.need("postId"),
    limit: THREAD_COMMENTS,
    sort: ask.choice("sort", COMMENT_SORTS),
  });
  return {
    async get_post(ask, context) {
      const [{ items }] = await load({ postId: ask.need("postId"), limit: 1 }, context);
      return { items };
    },
    async get_thread(ask, context) {
      ask.take("includeReplies");
      const [post, branches] = await load(whole(ask), context);
      const comments = flatten(branches, true);
      return { ...comments, items: [...post.items, ...comments.items] };
    },
    async get_comments(ask, context) {
      const [, branches] = await load(whole(ask), context);
      return flatten(branches, ask.take("includeReplies"));
    },
    async get_comment_replies(ask, context) {
      const comment = ask.need("commentId");
      const [, branches] = await load({ ...whole(ask), comment }, context);
      return repliesTo(comment, branches);
    },
  };
}

function flatten(
  branches: Branch[],
  withReplies: boolean,
  depth = 0,
  page = { items: [] as Item[], omitted: 0 },
): Page {
  for (const branch of branches) {
    if (typeof branch === "number") page.omitted += branch;
    else {
      page.items.push({ ...branch.item, depth });
      if (withReplies) flatten(branch.replies, true, depth + 1, page);
    }
  }
  return page;
}

function repliesTo(commentId: string, branches: Branch[]): Page {
  const search = (level: Branch[], depth: number): Page[] =>
    level
      .filter((branch) => typeof branch !== "number")
      .flatMap(({ item, replies }) =>
        item.id === commentId ? [flatten(replies, true, depth + 1)] : search(replies, depth + 1),
      );
  const [page] = search(branches, 0);
  if (page) return page;
  throw new Failure("not_found", "That comment is not among those that Reddit sent for the post.", {
    hint: "Check `commentId` and `postId`.",
  });
}
