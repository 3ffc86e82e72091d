import { Failure } from "../../runtime/failure.ts";
import { oneLine, shorten } from "../shared/text.ts";

const LOOK = "Take a snapshot to see what is there.";
const OBSTACLE =
  /element is not (visible|enabled|editable|stable)|outside of the viewport|intercepts pointer events|did not find some options/;

/** Playwright's error as a `Failure`. Its call log is never passed on, as it quotes typed text and markup. */
export function browserFault(error: unknown): Failure {
  const [, cause] = (error instanceof Error && /^\w+\.\w+: (?:Error: )?(.*)/.exec(error.message)) || [];
  if (error instanceof Failure || !(error instanceof Error) || cause === undefined)
    return Failure.from(error);
  const matches = /^strict mode violation.* resolved to (\d+) elements/.exec(cause)?.[1];
  if (matches) {
    return new Failure("ambiguous", `${matches} elements match.`, {
      hint: "Use a ref from a snapshot, a narrower selector, or semantic_action's `index`.",
    });
  }
  if (/while parsing|not a valid selector|Unknown key/.test(cause))
    return new Failure("invalid_input", brief(cause));
  if (/has been closed|crashed/.test(cause)) {
    return new Failure("no_page", "The page closed during the action.", {
      hint: "List the tabs, or navigate again.",
    });
  }
  if (error.name !== "TimeoutError") return new Failure("action_failed", brief(cause));
  const obstacle = OBSTACLE.exec(error.message)?.[0].replace(
    "intercepts pointer events",
    "another element covers it",
  );
  if (obstacle)
    return new Failure("action_failed", `The element can't be used: ${obstacle}.`, { hint: LOOK });
  if (/waiting for (locator|getBy)/.test(error.message) && !error.message.includes("resolved to")) {
    return new Failure("not_found", "No element matches.", {
      hint: `${LOOK} Inside a frame, only refs work.`,
    });
  }
  return new Failure("timeout", "The page did not answer in time. The action may have taken effect.", {
    hint: LOOK,
    retryable: false,
  });
}

const brief = (cause: string): string => shorten(oneLine(cause), 300);
