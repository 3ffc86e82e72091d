import type { Locator } from "playwright-core";

/** Fills a file input from memory, so that the page learns no path and the browser needs no access to one. */
export function attachFile(input: Locator, name: string, mimeType: string, bytes: Uint8Array): Promise<void> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return input.setInputFiles({ name, mimeType, buffer });
}
