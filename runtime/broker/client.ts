import { lstatSync, type Stats } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import * as v from "valibot";
import type { Settings } from "../config/settings.ts";
import { Failure, messageOf } from "../failure.ts";
import { HOW_TO_BUILD } from "./binary.ts";
import { failureOf, REPLIES, WireError } from "./protocol.ts";
import { type Project, rootOf } from "./settings.ts";

/** One id for every run, so that a later run may cancel what an earlier one started. */
const CLIENT_ID = "northstar";
const NOBODY_LISTENS = new Set(["ENOENT", "ECONNREFUSED", "ENOTDIR"]);

const Session = v.object({ token: v.string() });
const Health = v.object({ protocol: v.number(), pid: v.number() });
const Refusal = v.object({ error: WireError });

type Verb = keyof typeof REPLIES;
export type ReplyTo<Asked extends Verb> = v.InferOutput<(typeof REPLIES)[Asked]>;

interface Message {
  path: string;
  body?: object;
  headers?: Record<string, string>;
}

/** Talks to a project's broker, and never starts one. */
export class BrokerClient {
  readonly #socket: string;
  readonly #project: string;
  readonly #root: string;
  readonly #signal: AbortSignal;

  constructor(root: string, projectId: string, signal: AbortSignal) {
    this.#socket = join(root, projectId, "broker.sock");
    this.#project = projectId;
    this.#root = root;
    this.#signal = signal;
  }

  health(): Promise<v.InferOutput<typeof Health>> {
    return this.#exchange({ path: "/v1/health" }, Health);
  }

  /** Throws `reply_lost` if the request may have arrived, and `broker_unavailable` if it can't have. */
  async ask<Asked extends Verb>(verb: Asked, body: object): Promise<ReplyTo<Asked>> {
    const { token } = await this.#exchange(
      { path: "/v1/session", body: { clientId: CLIENT_ID } },
      Session,
    ).catch((error: unknown) => {
      throw error instanceof Failure && error.code === "reply_lost" ? this.#unavailable() : error;
    });
    const headers = { authorization: `Bearer ${token}`, "x-sequence": "1" };
    return this.#exchange({ path: `/v1/jobs/${verb}`, body, headers }, REPLIES[verb]);
  }

  async #exchange<Schema extends v.GenericSchema>(
    message: Message,
    schema: Schema,
  ): Promise<v.InferOutput<Schema>> {
    this.#assertOwnSocket();
    const { status, body } = await this.#send(message).catch((cause: NodeJS.ErrnoException) => {
      if (NOBODY_LISTENS.has(cause.code ?? "")) throw this.#unavailable();
      throw new Failure("reply_lost", `The broker's reply did not arrive (${messageOf(cause)}).`, {
        hint: "Check that the broker is running, and ask again.",
        retryable: true,
        cause,
      });
    });
    if (status !== 200) throw failureOf(parseReply(Refusal, body).error);
    return parseReply(schema, body);
  }

  async #send({ path, body, headers }: Message): Promise<{ status: number | undefined; body: string }> {
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        socketPath: this.#socket,
        path,
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...headers },
        agent: false,
        signal: this.#signal,
      };
      request(options, resolve).on("error", reject).end(JSON.stringify(body));
    });
    return { status: reply.statusCode, body: await text(reply) };
  }

  /** A prompt must not go to a socket that someone else could have put there. */
  #assertOwnSocket(): void {
    assertUnix();
    for (const path of [dirname(this.#socket), this.#socket]) {
      const entry = this.#inspect(path);
      if (entry.isSymbolicLink() || entry.uid !== process.getuid?.() || entry.mode & 0o077) {
        throw new Failure("unsafe_path", `${path} is a symlink, another user's, or open to other users.`, {
          hint: "A project's folder and socket must be yours alone (chmod go-rwx).",
        });
      }
    }
  }

  #inspect(path: string): Stats {
    try {
      return lstatSync(path);
    } catch (error) {
      if (NOBODY_LISTENS.has((error as NodeJS.ErrnoException).code ?? "")) throw this.#unavailable();
      throw new Failure("unsafe_path", `Can't inspect ${path}: ${messageOf(error)}.`, {
        hint: "A project's folder must be your own.",
      });
    }
  }

  #unavailable(): Failure {
    const root = /^[\w./-]+$/.test(this.#root) ? this.#root : `'${this.#root.replaceAll("'", "'\\''")}'`;
    return new Failure("broker_unavailable", `No broker is serving project ${this.#project}.`, {
      hint: `Start one and leave it running: northstar broker serve --project-id=${this.#project} --root-dir ${root}`,
    });
  }
}

export function clientFor(
  project: Project,
  settings: Settings,
  cwd: string,
  signal: AbortSignal,
): BrokerClient {
  return new BrokerClient(rootOf(project, settings, cwd), project.projectId, signal);
}

export function assertUnix(): void {
  if (process.platform !== "win32") return;
  throw new Failure("unsupported_platform", "The broker does not run on Windows.", {
    hint: "Use Linux, macOS or WSL.",
  });
}

function parseReply<Schema extends v.GenericSchema>(schema: Schema, body: string): v.InferOutput<Schema> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema as v.GenericSchema), body);
  if (parsed.success) return parsed.output;
  throw new Failure("broker_protocol", `The broker's reply is unreadable: ${parsed.issues[0].message}.`, {
    hint: `${HOW_TO_BUILD} Then restart it.`,
  });
}
