import type { Context } from "../../command.ts";
import type { Picture } from "../../shared/document.ts";

/** What the main model vendors all take. A picture that one refuses would fail the host's whole turn. */
const HOST_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const MAX_HOST_BASE64_CHARS = 5_000_000;
const CHUNK_BYTES = 8192;

export function toPicture(label: string, mimeType: string, bytes: Uint8Array): Picture {
  return { label, mimeType, data: toBase64(bytes) };
}

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
    binary += String.fromCharCode(...bytes.subarray(start, start + CHUNK_BYTES));
  return btoa(binary);
}

/** Whether a model will be shown this call's pictures. Those of a nested call reach nobody. */
export function hostSees({ hostModel, nested }: Context): boolean {
  return hostModel?.takesImages === true && !nested;
}

export function fitsHost({ mimeType, data }: Picture): boolean {
  return HOST_TYPES.includes(mimeType) && data.length <= MAX_HOST_BASE64_CHARS;
}
