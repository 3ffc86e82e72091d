import type { Context } from "../../command.ts";
import type { Ask } from "../ask.ts";
import type { Backend } from "../backend.ts";
import { COMMENT_SORTS, flatten, repliesTo, THREAD_COMMENTS, type Thread } from "./reddit-records.ts";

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
