import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./app.ts";
import { type Seen, send, sendJson, serve } from "./loopback.ts";
import { writeFileIn } from "./tools.ts";

/** Its tail is written differently in a URL, a form and JSON, so a secret must be hidden in each spelling. */
export const markerFor = (name: string) => `mark0${name}0kram/+~=`;

/** The names of the markers in a text, in plain or inside base64. */
export function markersIn(text: string) {
  const decoded = (text.match(/[A-Za-z\d+/]{20,}/g) ?? []).map((word) => Buffer.from(word, "base64"));
  const found = `${text} ${decoded.join(" ")}`.matchAll(/mark0(\w+?)0kram/g);
  return [...new Set(found.map(([, name]) => name))];
}

export const textOf = ({ url, headers, body }: Seen) => `${url} ${Object.values(headers).join(" ")} ${body}`;

/** Every file under a folder, as one text. */
export function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, "latin1"))
    .join("\n");
}

/** Answers with whatever credentials it was sent, in the fields in which vendors put results or errors. */
export function echoServer(status: number) {
  return serve((request, response) => {
    const words = textOf(request).split(/[\s&?",]/);
    const echo = `Sent ${words.filter((word) => markersIn(word).length > 0).join(" ")}.`;
    if (request.headers.accept?.includes("text/html")) return send(response, "text/plain", echo, status);
    if (request.url.pathname.endsWith("/access_token") && status === 200)
      return sendJson(response, { access_token: markerFor("REDDIT_SESSION") });
    const url = "https://page.test/";
    const texts = ["title", "name", "snippet", "content", "description", "text"].map((name) => [name, echo]);
    const list = [{ id: "1", url, link: url, ...Object.fromEntries(texts) }];
    const lists = ["results", "data", "items", "organic", "organic_results"].map((name) => [name, list]);
    const reply = status === 200 ? { ...Object.fromEntries(lists), web: { results: list } } : {};
    // As PHP writes JSON.
    send(
      response,
      "application/json",
      JSON.stringify({ message: echo, ...reply }).replaceAll("/", "\\/"),
      status,
    );
  });
}

/** A transport that takes every request to `origin`, and says in a header which host it was meant for. */
export const divertedTo = (origin: string) => (address: string, init: RequestInit) => {
  const { host, pathname, search } = new URL(address);
  const headers = { ...Object.fromEntries(new Headers(init.headers)), "x-meant-for": host };
  return fetch(origin + pathname + search, { ...init, headers, redirect: "manual" });
};

/** Programs that record their arguments and environment, then print them and fail. */
export function standIns(names: string[]) {
  const [bin, records] = [scratch(), scratch()];
  for (const name of names) {
    const script = `#!/bin/sh
said="$* $(export -p)"
echo "$said" >> ${records}/${name}
echo $said; echo $said >&2; exit 1
`;
    chmodSync(writeFileIn(bin, name, script), 0o755);
  }
  const seen = () =>
    Object.fromEntries(
      readdirSync(records).map((name) => [name, markersIn(readFileSync(join(records, name), "utf8")).sort()]),
    );
  return { bin, seen };
}
