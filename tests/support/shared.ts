import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test } from "vitest";
import { parse } from "yaml";

const SHARED = new URL("../../../shared/", import.meta.url);

export const sharedPath = (path: string) => fileURLToPath(new URL(path, SHARED));
export const readShared = (path: string) => readFileSync(sharedPath(path));

/** The JSON reply in a VCR cassette under `recorded/`. */
export const cassette = (path: string) =>
  parse(readShared(`recorded/${path}`).toString()).interactions[0].response.parsed_body;

/** A test on other people's data, which lives beside the checkout and is never copied into it. */
export function sharedTest(name: string, body: () => unknown) {
  test(name, async ({ skip }) => {
    skip(!existsSync(SHARED), "../shared (recorded replies and corpora) is absent");
    await body();
  });
}
