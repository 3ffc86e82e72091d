import { Failure } from "../../runtime/failure.ts";
import type { Platform } from "./actions.ts";

export type Subject = "postId" | "commentId" | "user" | "community";

interface Site {
  host: RegExp;
  /** Each names the subjects that a path holds. The first to match counts. */
  paths: RegExp[];
  /** Each captures the bare name. None lets a name start with `-`, be a dot segment or hold a slash. */
  names: Partial<Record<Subject, RegExp>>;
}

const DIGITS = /^(\d{1,25})$/;
const HANDLE = /^@?(\w[\w.-]{0,99})$/;

const SITES: Record<Platform, Site> = {
  twitter: {
    host: /(^|\.)(x|twitter)\.com$/,
    paths: [/^\/i\/(?:web\/)?status\/(?<postId>\d+)/, /^\/(?<user>\w+)(?:\/status\/(?<postId>\d+))?/],
    names: { postId: DIGITS, commentId: DIGITS, user: /^@?(\w{1,15})$/ },
  },
  reddit: {
    host: /(^|\.)(reddit\.com|redd\.it)$/,
    paths: [
      /\/comments\/(?<postId>\w+)(?:\/[^/]+\/(?<commentId>\w+))?/,
      /^\/r\/(?<community>\w+)/,
      /^\/u(?:ser)?\/(?<user>[\w-]+)/,
      /^\/(?<postId>[a-z\d]+)$/,
    ],
    names: {
      postId: /^(?:t3_)?([a-z\d]{1,13})$/,
      commentId: /^(?:t1_)?([a-z\d]{1,13})$/,
      user: /^(?:\/?u\/)?(\w[\w-]{0,29})$/,
      community: /^(?:\/?r\/)?(\w{2,30})$/,
    },
  },
  xiaohongshu: {
    host: /(^|\.)xiaohongshu\.com$/,
    paths: [/^\/user\/profile\/(?<user>\w+)/],
    names: { user: /^([a-f\d]{24})$/ },
  },
  facebook: {
    host: /(^|\.)facebook\.com$/,
    paths: [/^\/groups\/(?<community>[\w.-]+)/, /^\/(?!profile\.php)(?<user>[\w.-]+)\/?$/],
    names: { user: HANDLE, community: /^(.+)$/ },
  },
  instagram: { host: /(^|\.)instagram\.com$/, paths: [/^\/(?<user>[\w.]+)\/?$/], names: { user: HANDLE } },
  v2ex: {
    host: /(^|\.)v2ex\.com$/,
    paths: [/^\/t\/(?<postId>\d+)/, /^\/member\/(?<user>\w+)/, /^\/go\/(?<community>[\w-]+)/],
    names: { postId: DIGITS, user: HANDLE, community: HANDLE },
  },
  linkedin: {
    host: /(^|\.)linkedin\.com$/,
    paths: [/^\/in\/(?<user>[^/]+)/],
    names: { user: /^([\p{L}\d%][\p{L}\d%_-]*)$/u },
  },
};

export function addressOn(platform: Platform, text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && SITES[platform].host.test(url.hostname)) return url;
  throw new Failure("invalid_input", `\`url\` is not an address on ${platform}.`, {
    hint: "Give the whole address, from https:// on.",
  });
}

export function subjectIn(platform: Platform, subject: Subject, address: string): string | undefined {
  const { pathname } = addressOn(platform, address);
  return SITES[platform].paths.map((path) => path.exec(pathname)).find(Boolean)?.groups?.[subject];
}

/** `text` as a name that is safe in a path and on a command line. */
export function bareName(platform: Platform, subject: Subject, text: string): string {
  const name = SITES[platform].names[subject]?.exec(text)?.[1];
  if (name) return name;
  throw new Failure("invalid_input", `\`${subject}\` is not in the form that ${platform} uses.`, {
    hint: "Give it as it appears in its address, or give that address as `url`.",
  });
}
