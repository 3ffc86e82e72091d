import { Failure } from "../../runtime/failure.ts";
import type { SocialRequest } from "./request.ts";
import { addressOn, bareName, type Subject, subjectIn } from "./subjects.ts";

const OPTIONAL = [
  "query",
  "postId",
  "commentId",
  "user",
  "community",
  "topic",
  "url",
  "feedVariant",
  "sort",
  "timeRange",
  "includeReplies",
] as const;
type Field = (typeof OPTIONAL)[number];

/** A request as a backend reads it. It notes what was read, so that no field is ignored in silence. */
export class Ask {
  readonly limit: number;
  /** The backend's own mark for the page wanted. */
  readonly page: string | undefined;
  readonly #request: SocialRequest;
  readonly #read = new Set<Field>();

  constructor(request: SocialRequest, limit: number, page: string | undefined) {
    this.#request = request;
    this.limit = limit;
    this.page = page;
  }

  get ignored(): Field[] {
    return OPTIONAL.filter((field) => this.#request[field] && !this.#read.has(field));
  }

  take<Name extends Field>(field: Name): SocialRequest[Name] {
    this.#read.add(field);
    return this.#request[field];
  }

  choice(field: "sort" | "feedVariant", choices: readonly string[]): string | undefined {
    const value = this.take(field);
    if (value === undefined || choices.includes(value)) return value;
    throw new Failure("invalid_input", `\`${field}\` must here be one of: ${choices.join(", ")}.`);
  }

  subject(field: Subject): string | undefined {
    const { platform, url } = this.#request;
    const named =
      this.take(field) ?? (platform === "v2ex" && field === "postId" ? this.take("topic") : undefined);
    const text = named ?? (url && subjectIn(platform, field, url));
    if (!named && text) this.take("url");
    return text ? bareName(platform, field, text) : undefined;
  }

  need(field: Subject): string {
    const { platform, action } = this.#request;
    const name = this.subject(field);
    if (name) return name;
    throw new Failure(
      "invalid_input",
      `${action} on ${platform} needs \`${field}\`, or a \`url\` that holds it.`,
    );
  }

  /** The query as a program's argument. */
  queryWord(): string {
    const query = this.take("query") ?? "";
    if (!query.startsWith("-") && !query.includes("\0")) return query;
    throw new Failure("invalid_input", "`query` can't start with - or hold a NUL character here.", {
      hint: "Put another word first.",
    });
  }

  /** XiaoHongShu shows a note only to an address that it has signed. */
  signedNote(): string {
    const text = this.take("url") ?? this.take("postId") ?? "";
    if (text.includes("xsec_token=")) return addressOn("xiaohongshu", text).href;
    throw new Failure("invalid_input", "A XiaoHongShu note needs its whole `url`, with xsec_token.", {
      hint: "Copy it from a search or feed result.",
    });
  }
}
