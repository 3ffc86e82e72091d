import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type Figure, median } from "./measure.ts";
import { pageReader } from "./page-reader.ts";

/** At ten times this, each shape still has few enough elements for its content to be chosen. */
const SMALL_CHARS = 140_000;
const ROUNDS = 5;
const SENTENCE = "Words of prose, with <em>stress</em> and <code>code</code>, that go on for a while. ";

const fill = (chars: number, part: (n: number) => string): string => {
  let html = "";
  for (let n = 0; html.length < chars; n++) html += part(n);
  return html;
};

const SHAPES: Record<string, (chars: number) => string> = {
  prose: (chars) => fill(chars, (n) => `<h2 id="s${n}">Part ${n}</h2><p>${SENTENCE.repeat(8)}</p>`),
  "deep nesting": (chars) => fill(chars, (n) => `<div><ul><li>Level ${n}. ${SENTENCE}`),
  "a big table": (chars) =>
    `<table><tr><th>Name<th>Size<th>Note${fill(chars, (n) => `<tr><td>Row ${n}<td>${n * 7}<td>${SENTENCE}`)}</table>`,
  "many links": (chars) =>
    `<ul>${fill(chars, (n) => `<li><a href="/page/${n}">Page ${n}</a> says what it is about.`)}</ul>`,
};

interface Cost {
  ms: number;
  kilobytes: number;
}

/** Runs in a process of its own, because a process's peak memory never falls. */
async function cost(shape: string, chars: number): Promise<Cost> {
  const body = SHAPES[shape];
  if (!body) throw new Error(`There is no page shape "${shape}".`);
  const reader = pageReader();
  let reads = 0;
  const read = async (size: number): Promise<number> => {
    const html = `<!doctype html><title>Page</title><main><h1>Read ${reads++}</h1>${body(size)}</main>`;
    const started = performance.now();
    const [document] = (await reader.start("https://example.com/", html)).documents;
    if (!document || document.totalChars < size / 10) throw new Error(`Most of "${shape}" was not read.`);
    return performance.now() - started;
  };
  await read(5000);
  const before = process.memoryUsage.rss() / 1024;
  await read(chars);
  const kilobytes = process.resourceUsage().maxRSS - before;
  const times: number[] = [];
  while (times.length < ROUNDS) times.push(await read(chars));
  await reader.close();
  return { ms: median(times), kilobytes };
}

async function costApart(shape: string, chars: number): Promise<Cost> {
  const { stdout } = await promisify(execFile)(process.execPath, [import.meta.filename, shape, `${chars}`]);
  return JSON.parse(stdout);
}

export default async function scaling(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const shape of Object.keys(SHAPES)) {
    const small = await costApart(shape, SMALL_CHARS);
    const large = await costApart(shape, SMALL_CHARS * 10);
    figures.push(
      { measure: `${shape}: time at 10× the size`, value: large.ms / small.ms, atMost: 12 },
      { measure: `${shape}: added peak memory at 10×`, value: large.kilobytes / small.kilobytes, atMost: 12 },
    );
  }
  return figures;
}

if (import.meta.main) console.log(JSON.stringify(await cost(process.argv[2] ?? "", Number(process.argv[3]))));
