import { expect, test } from "vitest";
import { tbsOf } from "./dates.ts";

test.each([
  [{}, undefined],
  [{ from: "2026-01-02" }, "cdr:1,cd_min:01/02/2026"],
  [{ to: "2026-03-04" }, "cdr:1,cd_max:03/04/2026"],
])("%j is %s", (dates, tbs) => {
  expect(tbsOf(dates)).toBe(tbs);
});
