import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { untilAborted } from "./abort.ts";

test("work that never ends is given up, and leaves no listener", async () => {
  const caller = new AbortController();
  const waiting = untilAborted(new Promise(() => {}), caller.signal);
  caller.abort("enough");
  await expect(waiting).rejects.toBe("enough");
  expect(getEventListeners(caller.signal, "abort")).toEqual([]);
});

test("an earlier abort wins, and the work's own failure is not left unhandled", async () => {
  await expect(untilAborted(Promise.reject("late"), AbortSignal.abort("early"))).rejects.toBe("early");
});
