import { webUrl } from "../shared/url.ts";
import { REPO_NAME } from "./input.ts";

export type Address = { repo: string } & (
  | { kind: "repository" }
  /** A ref and then a path. Only GitHub knows where one ends. */
  | { kind: "contents"; segments: string[] }
  | { kind: "issues" | "pulls" | "pullFiles"; number: number }
  | { kind: "release"; tag: string | undefined }
  | { kind: "commit"; sha: string }
);

/** GitHub's own pages, whose paths look like OWNER/REPO. */
const SITE_SECTIONS =
  /^(about|advisories|apps|codespaces|collections|customer-stories|enterprise|enterprises|events|features|issues|login|marketplace|notifications|organizations|orgs|pulls|readme|resources|security|settings|site|solutions|sponsors|stars|topics|trending|user-attachments|users)$/i;

/** What a github.com URL names, if the API can give it. */
export function parseAddress(text: string): Address | undefined {
  const url = webUrl(text);
  if (!url || !/^(www\.)?github\.com$/.test(url.host)) return undefined;
  const [owner = "", name = "", view, ...rest] = segmentsOf(url);
  const repo = `${owner}/${name.replace(/\.git$/, "")}`;
  if (!REPO_NAME.test(repo) || SITE_SECTIONS.test(owner) || rest.some((part) => /^\.\.?$/.test(part)))
    return undefined;
  if (view === undefined) return { repo, kind: "repository" };
  if ((view === "blob" || view === "tree") && rest.length > 0)
    return { repo, kind: "contents", segments: rest };

  const page = [view, ...rest].join("/");
  const number = Number(rest[0]);
  if (/^issues\/\d{1,15}$/.test(page)) return { repo, kind: "issues", number };
  if (/^pull\/\d{1,15}$/.test(page)) return { repo, kind: "pulls", number };
  if (/^pull\/\d{1,15}\/(files|changes)$/.test(page)) return { repo, kind: "pullFiles", number };
  if (/^releases\/(latest$|tag\/.)/.test(page))
    return { repo, kind: "release", tag: rest.slice(1).join("/") || undefined };
  if (/^commit\/[\da-f]{4,64}$/i.test(page)) return { repo, kind: "commit", sha: rest.join() };
  return undefined;
}

function segmentsOf({ pathname }: URL): string[] {
  try {
    return decodeURIComponent(pathname).split("/").filter(Boolean);
  } catch {
    // With a broken escape it names nothing.
    return [];
  }
}
