import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../failure.ts";
import type { PageSelection, PdfReply } from "../pdf.ts";
import { extractText } from "./pdf-text.ts";

// The host's output is JSON or Pi's screen, and pdf.js logs some things whatever its verbosity.
for (const level of ["log", "info", "warn", "error"] as const) console[level] = (): void => {};
// pdf.js leaves promises of its own rejected when it works around a damaged object.
process.on("unhandledRejection", () => {});

const { bytes, selection } = workerData as { bytes: Uint8Array; selection: PageSelection };

const reply: PdfReply = await extractText(new Uint8Array(bytes), selection).then(
  (text) => ({ text }),
  (error: unknown) => ({
    error: messageOf(error),
    encrypted: error instanceof Error && error.name === "PasswordException",
  }),
);
parentPort?.postMessage(reply);
