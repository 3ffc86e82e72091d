import { createHash, timingSafeEqual } from "node:crypto";
import { SERVE_TOKEN } from "../../runtime/config/serve.ts";
import { Failure } from "../../runtime/failure.ts";

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const LOOPBACK_PEER = /^((::ffff:)?127\.[\d.]+|::1)$/;
/** With any port, since a tunnel may change it. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Admits only a program on this machine that holds the token. */
export function assertAdmitted({ headers }: Request, peer: string, token: string): void {
  // `deno serve` listens on every interface unless it is told otherwise.
  if (!LOOPBACK_PEER.test(peer)) {
    throw new Failure("forbidden", "This server answers only its own machine.", {
      hint: "Connect through a tunnel, such as ssh -L.",
    });
  }
  const host = headers.get("host") ?? "";
  if (!LOOPBACK_HOST.test(host)) {
    throw new Failure("forbidden", "The Host header is not a loopback name.", {
      hint: "Address the server as 127.0.0.1 or localhost.",
    });
  }
  if (headers.has("origin") && headers.get("origin") !== `http://${host}`) {
    throw new Failure("forbidden", "A web page may not call this server.", {
      hint: "Call it from a program, with no Origin header.",
    });
  }
  const [, given = ""] = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "") ?? [];
  // Digests, so that the comparison hides the token's length too.
  if (!timingSafeEqual(digest(given), digest(token))) {
    throw new Failure("unauthorized", `The bearer token is ${given ? "wrong" : "missing"}.`, {
      hint: `Send "Authorization: Bearer TOKEN", with ${SERVE_TOKEN.name} or the token printed at start-up.`,
    });
  }
}

export async function boundedBody({ headers, body }: Request): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  try {
    assertWithinLimit(Number(headers.get("content-length")));
    for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
      bytes += chunk.length;
      assertWithinLimit(bytes);
      chunks.push(chunk);
    }
    return new Blob(chunks);
  } catch (error) {
    // The rest is read and dropped: cancelling it or leaving it would break the connection under the refusal.
    body?.pipeTo(new WritableStream()).catch(() => {});
    throw error;
  }
}

function assertWithinLimit(bytes: number): void {
  if (bytes <= MAX_BODY_BYTES) return;
  throw new Failure("too_large", `The request body is over ${MAX_BODY_BYTES / 1024 / 1024} MiB.`, {
    hint: "Send less at a time.",
  });
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
