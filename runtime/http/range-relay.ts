import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Failure } from "../failure.ts";
import type { HttpClient } from "./types.ts";

const CHUNK_BYTES = 1024 * 1024;
const MAX_TOTAL_BYTES = 200 * CHUNK_BYTES;
const CHUNK_TIMEOUT_MS = 30_000;

interface Chunk {
  bytes: Uint8Array;
  /** Of the whole file. */
  size: number;
}

/**
 * Lends `work` a secret loopback address that serves one remote file by ranges. A program that reads it dials
 * nothing else, so the address guard sees every lookup and redirect.
 */
export async function withRangeRelay<Value>(
  url: URL,
  http: HttpClient["request"],
  work: (address: string) => Promise<Value>,
): Promise<Value> {
  const path = `/${randomUUID()}`;
  const chunks = new Map<number, Promise<Chunk>>();
  let spent = 0;
  let failure: Failure | undefined;

  /** Chunks are aligned and kept, since a player reads the same parts after every seek. */
  async function chunkAt(offset: number): Promise<Chunk> {
    const start = offset - (offset % CHUNK_BYTES);
    const chunk = chunks.get(start) ?? download(start);
    chunks.set(start, chunk);
    const { bytes, size } = await chunk;
    return { bytes: bytes.subarray(offset - start), size };
  }

  async function download(start: number): Promise<Chunk> {
    if (failure) throw failure;
    if (spent > MAX_TOTAL_BYTES)
      throw new Failure("too_large", `It took more than ${MAX_TOTAL_BYTES >> 20} MiB of the stream.`);
    const { status, headers, bytes } = await http({
      url,
      headers: { range: `bytes=${start}-${start + CHUNK_BYTES - 1}`, "accept-encoding": "identity" },
      timeoutMs: CHUNK_TIMEOUT_MS,
      maxBytes: CHUNK_BYTES,
    });
    spent += bytes.length;
    const [, from, size] = headers.get("content-range")?.match(/^bytes (\d+)-\d+\/(\d+)$/) ?? [];
    const isWhole = bytes.length === Math.min(CHUNK_BYTES, Number(size) - start);
    if (status === 206 && Number(from) === start && isWhole) return { bytes, size: Number(size) };
    if (status === 416) return { bytes: new Uint8Array(), size: 0 };
    const code = status === 403 ? "blocked" : "upstream_error";
    throw new Failure(code, `${url.host} answered HTTP ${status}, not the part that was asked for.`);
  }

  async function relay(start: number, response: ServerResponse): Promise<void> {
    let { bytes, size } = await chunkAt(start);
    if (start >= size) return void response.writeHead(416).end();
    response.writeHead(206, {
      "content-range": `bytes ${start}-${size - 1}/${size}`,
      "content-length": size - start,
    });
    for (let next = start + bytes.length; next < size && bytes.length > 0; next += bytes.length) {
      await new Promise((written) => response.write(bytes, written));
      if (response.destroyed) return;
      ({ bytes } = await chunkAt(next));
    }
    response.end(bytes);
  }

  const server = createServer((request, response) => {
    if (request.url !== path) return void response.writeHead(404).end();
    relay(Number(request.headers.range?.match(/^bytes=(\d+)-/)?.[1] ?? 0), response).catch((error) => {
      failure ??= Failure.from(error);
      response.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);
  } catch (error) {
    // The program knows only that we hung up.
    throw failure ?? error;
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
