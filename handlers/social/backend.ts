import type { Context } from "../command.ts";
import type { Action } from "./actions.ts";
import type { Ask } from "./ask.ts";
import type { Item } from "./item.ts";

export interface Page {
  /** More than the limit is fine: the rest go behind the cursor. */
  items: Item[];
  /** Comes back as `Ask.page`. */
  next?: string | undefined;
  /** Comments that the platform counts but did not send. */
  omitted?: number;
}

export type Route = (ask: Ask, context: Context) => Promise<Page>;

/** One way to read one platform. Its routes are all that it can be made to do. */
export interface Backend {
  name: string;
  /** It reads with the user's login. */
  private: boolean;
  /** It can't go past its first page. */
  unpaged?: boolean;
  /** What makes it ready, as a clause. */
  setup: string;
  ready(context: Context): boolean;
  routes: Partial<Record<Action, Route>>;
  maxLimits?: Partial<Record<Action, number>>;
}
