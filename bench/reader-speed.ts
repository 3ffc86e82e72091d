import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import Turndown from "turndown";
import { htmlOf, labelledPages, NO_CORPUS } from "./corpus.ts";
import { type Figure, race } from "./measure.ts";
import { pageReader } from "./page-reader.ts";

/** The two take turns by batch: often enough to share any busy moment, and each mostly collects its own garbage. */
const BATCH = 100;

export default async function readerSpeed(): Promise<Figure[] | string> {
  if (NO_CORPUS) return NO_CORPUS;
  const reader = pageReader();
  const turndown = new Turndown({ codeBlockStyle: "fenced" });
  const readWithPeer = async (html: string): Promise<string> =>
    turndown.turndown(new Readability(parseHTML(html).document).parse()?.content ?? "");
  const pages = labelledPages();
  let [ours, peer] = [0, 0];
  for (let start = 0; start < pages.length; start += BATCH) {
    const batch = pages
      .slice(start, start + BATCH)
      .map((page) => ({ url: page.url, bytes: Buffer.from(htmlOf(page)) }));
    const ms = await race(
      {
        async ours() {
          for (const { url, bytes } of batch) await reader.start(url, bytes);
        },
        async peer() {
          for (const { bytes } of batch) await readWithPeer(bytes.toString()).catch(() => "");
        },
      },
      1,
    );
    ours += ms.ours / pages.length;
    peer += ms.peer / pages.length;
  }
  await reader.close();
  return [
    { measure: "mean ms a page, storage included", value: ours },
    { measure: "Readability + linkedom + Turndown, times that", value: peer / ours, atLeast: 6 },
  ];
}
