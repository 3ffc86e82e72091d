import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import * as v from "valibot";
import { type Aria, CONTROLS, descendants } from "../handlers/browser/outline.ts";
import { Report } from "../handlers/browser/report.ts";
import { dispatch } from "../handlers/dispatch.ts";
import { requireCommand } from "../handlers/domains.ts";
import { textForModel } from "../handlers/present.ts";
import { stripControls } from "../handlers/shared/text.ts";
import type { Call } from "../runtime/ports.ts";
import type { Result } from "../runtime/result.ts";
import { Runtime } from "../runtime/runtime.ts";
import { htmlOf, labelledPages, NO_CORPUS } from "./corpus.ts";
import { type Figure, scratchFolder } from "./measure.ts";

const PAGES = 30;
const CALL: Call = {
  authority: "operator",
  signal: new AbortController().signal,
  progress() {},
  nested: false,
};

export default async function browser(): Promise<Figure[] | string> {
  if (NO_CORPUS) return NO_CORPUS;
  const env = { HOME: scratchFolder(), PATH: process.env.PATH, NORTHSTAR_ALLOW_RANGES: "127.0.0.1/32" };
  const runtime = await Runtime.start({ env, cwd: env.HOME });
  if (!runtime.portsFor(CALL).browser.installed()) return "no browser is installed";
  const all = labelledPages();
  const stride = Math.floor(all.length / PAGES);
  const server = createServer((request, response) => {
    const page = all.find(({ id }) => request.url === `/${id}`);
    // Without its scripts and outside parts, a page holds still for both snapshots.
    const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    response.writeHead(page ? 200 : 404, {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": policy,
    });
    response.end(page && htmlOf(page).replace(/<link\b[^>]*>|<meta[^>]*refresh[^>]*>/gi, ""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    const { context } = await runtime.portsFor(CALL).browser.session();
    await context.route(
      (url) => url.origin !== origin,
      (route) => route.abort(),
    );
    const rows: Row[] = [];
    for (const [index, { id }] of all.entries()) {
      if (index < rows.length * stride || rows.length === PAGES) continue;
      const row = await measure(runtime, `${origin}/${id}`);
      // A page that is blank without its scripts gives way to the next.
      if (row.theirs > 0) rows.push(row);
    }
    const sum = (key: keyof Row): number => rows.reduce((total, row) => total + row[key], 0);
    return [
      {
        measure: `snapshot size over Playwright's, ${rows.length} pages`,
        value: sum("ours") / sum("theirs"),
        atMost: 0.5,
      },
      {
        measure: "the same, on the worst page",
        value: Math.max(...rows.map(({ ours, theirs }) => ours / theirs)),
      },
      { measure: "the same, with every link's URL", value: sum("withUrls") / sum("theirs") },
      { measure: `links, controls and headings lost, of ${sum("wanted")}`, value: sum("lost"), atMost: 0 },
      {
        measure: "longest reply to a click, characters",
        value: Math.max(...rows.map(({ click }) => click)),
        atMost: 500,
      },
    ];
  } finally {
    await runtime.close();
    server.close();
  }
}

type Row = Record<"ours" | "withUrls" | "theirs" | "wanted" | "lost" | "click", number>;

async function measure(runtime: Runtime, url: string): Promise<Row> {
  const act = async (action: string, input: object): Promise<Result> => {
    const result = await dispatch(runtime, `browser.${action}`, input, CALL);
    if (result.error) throw new Error(`${action} on ${url}: ${result.error.message}`);
    return result;
  };
  /** Every page of a snapshot: its text, and its size as a model gets it. */
  const read = async (compact: boolean): Promise<{ text: string; size: number }> => {
    const whole = { text: "", size: 0 };
    for (let offset: number | undefined = 0; offset !== undefined; ) {
      const result = await act("snapshot", { offset, compact });
      const { text, more } = v.parse(Report, result.data);
      whole.text += text;
      whole.size += (await forModel(result)).length;
      offset = more?.offset;
    }
    return whole;
  };
  await act("navigate", { url });
  const [page] = (await runtime.portsFor(CALL).browser.session()).context.pages();
  if (!page) throw new Error("No page is open.");
  const theirs = (await page.ariaSnapshot({ mode: "ai" })).length;
  const { text, size: ours } = await read(true);
  const kept = tally(await page.ariaSnapshotJSON({ mode: "ai" }), text);
  const withUrls = (await read(false)).size;

  await page.evaluate(addCounter);
  await act("snapshot", {});
  const reply = await forModel(await act("click", { selector: "#bench-counter" }));
  if (!reply.includes("Clicked")) throw new Error(`The click on ${url} was not reported.`);
  return { ours, withUrls, theirs, ...kept, click: reply.length };
}

const forModel = async (result: Result): Promise<string> =>
  textForModel(result, await requireCommand(result.commandId), []);

/** Finds each of Playwright's links, controls and headings in `text`, in order, with its name and any ref. */
function tally(tree: Aria[], text: string): { wanted: number; lost: number } {
  const wanted = descendants(tree).filter(({ role }) => CONTROLS.has(role) || role === "heading");
  let from = 0;
  const lost = wanted.filter(({ role, name, ref, level = 2, children }) => {
    const control = `${ref ? "] " : ""}${role}${name ? ` ${JSON.stringify(name)}` : ""}`;
    const mark = role === "heading" ? `${"#".repeat(level)} ${children ? "" : (name ?? "")}`.trim() : control;
    const at = text.indexOf(stripControls(mark), from);
    if (at >= 0) from = at + stripControls(mark).length;
    return at < 0;
  });
  return { wanted: wanted.length, lost: lost.length };
}

function addCounter(): void {
  const button = Object.assign(document.createElement("button"), {
    id: "bench-counter",
    textContent: "Count",
  });
  button.style.cssText = "all:initial;position:fixed;top:0;left:0;z-index:2147483647";
  button.addEventListener("click", () => button.replaceChildren("Clicked"));
  document.body.append(button);
}
