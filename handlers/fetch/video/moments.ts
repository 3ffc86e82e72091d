import { Failure } from "../../../runtime/failure.ts";
import type { ReadInput } from "../input.ts";

const DEFAULT_FRAMES = 4;
const STEP_SECONDS = 5;
/** No frame is on show at the very end. */
const END_MARGIN_SECONDS = 0.05;

/** The seconds at which to take frames. Some recordings state no `duration`. */
export function momentsOf(
  { timestamp, frames }: Pick<ReadInput, "timestamp" | "frames">,
  duration = Infinity,
): number[] {
  const last = Math.max(0, duration - END_MARGIN_SECONDS);
  const spread = (first: number, step: number, length: number): number[] => {
    const seconds = Array.from({ length }, (_, index) => Math.min(first + index * step, last));
    return [...new Set(seconds.map((second) => Math.round(second * 100) / 100))];
  };
  const wanted = frames ?? DEFAULT_FRAMES;
  if (timestamp === undefined) {
    // The middle of each part, since a video tends to start and end in black.
    const part = duration / wanted;
    return Number.isFinite(part) ? spread(part / 2, part, wanted) : spread(0, STEP_SECONDS, wanted);
  }
  const [start = 0, end] = timestamp.split("-").map(toSeconds);
  if (end !== undefined && end <= start)
    throw new Failure("invalid_input", "The range in `timestamp` must end after it starts.");
  if (start > duration)
    throw new Failure("invalid_input", `\`timestamp\` is past the video's end, at ${clock(duration)}.`);
  if (end === undefined) return spread(start, STEP_SECONDS, frames ?? 1);
  return spread(start, (Math.min(end, last) - start) / Math.max(1, wanted - 1), wanted);
}

function toSeconds(time: string): number {
  return time.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0);
}

/** As `timestamp` takes it, such as 1:02:03.5. */
export function clock(seconds: number): string {
  const time = new Date(Math.round(seconds * 100) * 10).toISOString().slice(14, 22);
  const hours = Math.floor(Math.round(seconds * 100) / 360_000);
  return (hours ? `${hours}:${time}` : time.replace(/^0/, "")).replace(/\.00$|0$/, "");
}
