import { existsSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const CORPUS = new URL("../../shared/corpus/", import.meta.url);

export const NO_CORPUS: string | undefined = existsSync(CORPUS) ? undefined : "../shared/corpus is absent";

export const corpusFile = (path: string): Buffer => readFileSync(new URL(path, CORPUS));

export interface LabelledPage {
  id: string;
  url: string;
  type: string;
  title: string | null;
  author: string | null;
  published: string | null;
  text: string;
}

export function labelledPages(): LabelledPage[] {
  const lines = gunzipSync(corpusFile("wcxb/truth.jsonl.gz")).toString().trim().split("\n");
  return lines.map((line) => JSON.parse(line) as LabelledPage);
}

export const htmlOf = ({ id }: LabelledPage): string =>
  gunzipSync(corpusFile(`wcxb/html/${id}.html.gz`)).toString();

/** A host without its subdomains, so that `blog.x.com` and `docs.x.com` count as one site. */
export function siteOf({ url }: LabelledPage): string {
  const host = URL.parse(url)?.hostname ?? url;
  return host.match(/[^.]+\.((co|com|org|ac|gov|edu|net)\.\w\w|[^.]+)$/)?.[0] ?? host;
}

/** The words that WCXB's metric counts: link targets and images are not among them. */
export function scoredWords(markdown: string): string[] {
  const text = markdown
    .replace(/!\[(\\.|[^\]\\]){0,1000}\]\(([^()\s]|\([^()\s]*\))*( "[^"]*")?\)/g, " ")
    .replace(/\]\(([^()\s]|\([^()\s]*\))*( "[^"]*")?\)/g, " ")
    .replaceAll("\\_", "_");
  return text.toLowerCase().match(/[\p{L}\p{N}]+(_+[\p{L}\p{N}]+)*/gu) ?? [];
}

/** Overlap of two texts as bags of words. */
export function wordOverlap(
  got: string[],
  wanted: string[],
): { f1: number; precision: number; recall: number } {
  const counts = Map.groupBy(wanted, (word) => word);
  const shared = got.filter((word) => counts.get(word)?.pop()).length;
  const share = (part: number, whole: number): number =>
    whole > 0 ? part / whole : Number(got.length === wanted.length);
  return {
    f1: share(2 * shared, got.length + wanted.length),
    precision: share(shared, got.length),
    recall: share(shared, wanted.length),
  };
}
