import { Failure } from "../../../runtime/failure.ts";
import { callProvider } from "../../../runtime/providers/call.ts";
import { missingSettings } from "../../../runtime/providers/provider.ts";
import type { Context } from "../../command.ts";
import type { Platform } from "../video.ts";
import { readCaptions } from "./captions.ts";
import { dataApi, listVideos, searchVideos } from "./data-api.ts";
import { oembed } from "./oembed.ts";

export function hasKey({ settings }: Context): boolean {
  return missingSettings(dataApi, settings).length === 0;
}

export const youtube: Platform = {
  list: (request, context) =>
    request.query ? callProvider(searchVideos, request, context) : callProvider(listVideos, request, context),

  async details(id, context) {
    if (!hasKey(context)) {
      const video = await callProvider(oembed, { id }, context);
      context.warn(
        "keyless",
        "Only the title and channel were read. YOUTUBE_API_KEY adds the date, description and counts.",
      );
      return video;
    }
    const [video] = (await callProvider(listVideos, { id }, context)).videos;
    if (!video)
      throw new Failure("not_found", `YouTube has no public video ${id}.`, { hint: "Check the address." });
    return video;
  },

  transcript: readCaptions,
};
