import { seeded } from "../scripts/reader-model/random.ts";
import { labelledPages, NO_CORPUS } from "./corpus.ts";
import { type Figure, race } from "./measure.ts";
import { type PageReader, pageReader } from "./page-reader.ts";

const PARAGRAPHS_PER_PAGE = 15;
const QUERIES = 40;

/** Pages are drawn from the corpus's paragraphs, so a word is in ten times the pages of the larger library. */
export default async function library(): Promise<Figure[] | string> {
  if (NO_CORPUS) return NO_CORPUS;
  const labelled = labelledPages();
  const paragraphs = labelled
    .flatMap(({ text }) => text.split("\n"))
    .filter(({ length }) => length > 150 && length < 1000);
  const queries = labelled.flatMap(({ title }) => title || []).slice(0, QUERIES);
  const random = seeded(9);

  async function filled(pages: number): Promise<PageReader> {
    const reader = pageReader("text/markdown");
    for (let page = 0; page < pages; page++) {
      const text = Array.from(
        { length: PARAGRAPHS_PER_PAGE },
        () => paragraphs[Math.floor(random() * paragraphs.length)],
      );
      await reader.start(`https://example.com/${page}`, text.join("\n\n"), { limit: 1 });
    }
    await reader.call("evidence.search", { query: "index" });
    return reader;
  }
  const searchAll = (reader: PageReader) => async (): Promise<void> => {
    for (const query of queries) await reader.call("evidence.search", { query });
  };

  const [small, large] = [await filled(1000), await filled(10_000)];
  const ms = await race({ small: searchAll(small), large: searchAll(large) }, 3);
  await Promise.all([small.close(), large.close()]);
  return [
    { measure: "ms a search of 1,000 pages", value: ms.small / QUERIES },
    { measure: "10,000 pages, times that", value: ms.large / ms.small, atMost: 3 },
  ];
}
