import { defineSetting, integer, toggle } from "../../../runtime/config/setting.ts";
import type { Program } from "../../../runtime/programs.ts";

const INSTALL_FFMPEG = "apt install ffmpeg, or brew install ffmpeg";

export const FFMPEG: Program = { name: "ffmpeg", purpose: "for a video's frames", install: INSTALL_FFMPEG };
export const FFPROBE: Program = { name: "ffprobe", purpose: "for local videos", install: INSTALL_FFMPEG };
export const YT_DLP: Program = {
  name: "yt-dlp",
  purpose: "for frames of YouTube videos",
  install: 'pipx install "yt-dlp[default]"',
};

export const VIDEO_MAX_MB = defineSetting({
  name: "PI_VISION_VIDEO_MAX_SIZE_MB",
  paths: ["video.maxSizeMB"],
  description: "The largest local video that fetch reads, in MiB.",
  schema: integer(1, 2000, 50),
});

export const DESCRIBE_FRAMES = defineSetting({
  name: "PI_VISION_FETCH_VIDEO_FRAMES",
  description: "1 has a video's frames described by the vision service that is enabled.",
  schema: toggle,
  sends: "frames of videos to the vision service that is enabled",
});

export const VIDEO_GEMINI = defineSetting({
  name: "PI_VISION_VIDEO_GEMINI",
  description:
    "1 lets Gemini watch local videos, and YouTube videos with no transcript. Its API or Gemini Web must be enabled too.",
  schema: toggle,
  sends: "whole video files and YouTube addresses to Google",
});

export const VIDEO_PERPLEXITY = defineSetting({
  name: "NORTHSTAR_VIDEO_PERPLEXITY",
  description: "1 asks Perplexity what the web says of a YouTube video with no transcript.",
  schema: toggle,
  sends: "YouTube addresses to Perplexity",
});

export const videoSettings = [VIDEO_MAX_MB, DESCRIBE_FRAMES, VIDEO_GEMINI, VIDEO_PERPLEXITY];
export const videoPrograms = [FFMPEG, FFPROBE, YT_DLP];
