import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    setupFiles: "tests/support/loopback-only.mjs",
    projects: [
      { extends: true, test: { name: "unit", include: ["{cli,pi,handlers,runtime,scripts}/**/*.test.ts"] } },
      {
        extends: true,
        test: { name: "product", include: ["tests/**/*.test.ts"], globalSetup: "tests/support/build.ts" },
      },
    ],
  },
});
