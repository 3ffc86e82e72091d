import type { Program } from "../../../runtime/programs.ts";
import { settingsOf } from "../../../runtime/providers/provider.ts";
import { type Action, type Platform, READ_ACTIONS } from "../actions.ts";
import type { Backend } from "../backend.ts";
import { opencli } from "./opencli.ts";
import { redditOpencli } from "./opencli-reddit.ts";
import {
  facebookOpencli,
  instagramOpencli,
  linkedinOpencli,
  twitterOpencli,
  xiaohongshuOpencli,
} from "./opencli-sites.ts";
import { rdt, redditCli } from "./rdt.ts";
import { reddit, redditApi } from "./reddit-api.ts";
import { twitter, twitterCli } from "./twitter-cli.ts";
import { v2ex, v2exKeyless, v2exToken } from "./v2ex.ts";
import { xhs, xiaohongshuCli } from "./xhs.ts";

/** In order of preference. */
const BACKENDS: Record<Platform, Backend[]> = {
  twitter: [twitterCli, twitterOpencli],
  reddit: [redditApi, redditCli, redditOpencli],
  xiaohongshu: [xiaohongshuOpencli, xiaohongshuCli],
  facebook: [facebookOpencli],
  instagram: [instagramOpencli],
  v2ex: [v2exToken, v2exKeyless],
  linkedin: [linkedinOpencli],
};

const CLIS = [opencli, twitter, rdt, xhs];
export const PROGRAMS: Program[] = CLIS.map(({ name, purpose, install }) => ({ name, purpose, install }));
export const SETTINGS = [...settingsOf(v2ex), ...settingsOf(reddit), ...CLIS.flatMap((cli) => cli.settings)];

export function backendsFor(platform: Platform, action: Action): Backend[] {
  const able = BACKENDS[platform].filter(({ routes }) => routes[action]);
  // twitter-cli's search breaks whenever Twitter moves the endpoint.
  return platform === "twitter" && action === "search" ? able.reverse() : able;
}

export function actionsOf(platform: Platform): Action[] {
  return (["search", ...READ_ACTIONS] as const).filter((action) => backendsFor(platform, action).length > 0);
}

export function setupOf(backends: Backend[]): string {
  return [...new Set(backends.map(({ setup }) => setup))].join(", or ");
}
