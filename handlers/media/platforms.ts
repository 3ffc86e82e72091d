import { bilibili } from "./bilibili.ts";
import type { Platform, PlatformName } from "./video.ts";
import { youtube } from "./youtube/index.ts";

export const platforms: Record<PlatformName, Platform> = { youtube, bilibili };
