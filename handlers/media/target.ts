import * as v from "valibot";
import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { oneOf, wholeNumber, words } from "../shared/fields.ts";
import { isWithinDomain, webUrl } from "../shared/url.ts";
import { PLATFORMS, type PlatformName } from "./video.ts";

export interface Target {
  platform: PlatformName;
  id: string;
}

const IDS: Record<PlatformName, RegExp> = { youtube: /^[\w-]{11}$/, bilibili: /^BV[a-zA-Z\d]{10}$/ };

export const urlField = words(2048, "The video's address");

export const targetFields = {
  url: v.optional(urlField),
  id: v.optional(words(64, "The video's id, in place of its address")),
  platform: v.optional(oneOf(PLATFORMS, "Where the video is. Its address or id already says so.")),
  limit: v.optional(wholeNumber(1, 50, "Has no effect on one video")),
};

type TargetInput = v.InferOutput<v.ObjectSchema<typeof targetFields, undefined>>;

export function targetOf({ url, id, platform, limit }: TargetInput, { warn }: Context): Target {
  const given = url ?? id;
  if (!given || (url && id)) throw new Failure("invalid_input", "Give either `url` or `id`.");
  const target = url ? byUrl(url) : byId(given);
  if (!target) {
    throw new Failure("invalid_input", `"${given}" names no YouTube or Bilibili video that can be read.`, {
      hint: "Give an address like https://youtu.be/ID or https://www.bilibili.com/video/BV… (first part only) as `url`, or the id alone as `id`.",
    });
  }
  if (platform && platform !== target.platform)
    throw new Failure(
      "invalid_input",
      `\`platform\` is ${platform}, but that video is on ${target.platform}.`,
    );
  if (limit !== undefined) warn("ignored_argument", "`limit` was ignored: it applies only to lists.");
  return target;
}

export function byUrl(text: string): Target | undefined {
  const url = webUrl(text) ?? webUrl(`https://${text}`);
  if (!url) return undefined;
  const [, first = "", second = ""] = url.pathname.split("/");
  const on = (domain: string): boolean => isWithinDomain(url.hostname, domain);
  if (on("youtu.be")) return checked("youtube", first);
  if (on("youtube.com") || on("youtube-nocookie.com")) {
    if (first === "watch") return checked("youtube", url.searchParams.get("v") ?? "");
    // An embedded playlist's name happens to look like an id.
    const isVideo = ["shorts", "live", "embed", "v"].includes(first) && second !== "videoseries";
    return isVideo ? checked("youtube", second) : undefined;
  }
  // bili reads only a video's first part, which must not pass for another.
  const isFirstPart = (url.searchParams.get("p") ?? "1") === "1";
  return on("bilibili.com") && first === "video" && isFirstPart ? checked("bilibili", second) : undefined;
}

function byId(id: string): Target | undefined {
  return checked("youtube", id) ?? checked("bilibili", id);
}

function checked(platform: PlatformName, id: string): Target | undefined {
  return IDS[platform].test(id) ? { platform, id } : undefined;
}
