import { existsSync } from "node:fs";
import { beforeEach } from "vitest";
import { BUILT_BINARY } from "../../runtime/broker/binary.ts";

/** Skips the tests of this scope without the broker's binary. In CI, it fails them. */
export function needsBinary() {
  beforeEach(({ skip }) => {
    if (existsSync(BUILT_BINARY)) return;
    const reason = "the broker is not built: npm run build:local";
    if (process.env.CI) throw new Error(reason);
    skip(reason);
  });
}
