import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";
import { webUrl } from "../shared/url.ts";

const SCHEME = /^[a-z][a-z\d+.-]+:(?!\d+(\/|$))/i;
const BARE_HOST = /^([\p{L}\d-]+\.)+(?<topLevel>\p{L}{2,})(:\d+)?([/?#]|$)/u;
const FILE_EXTENSION =
  /^(pdf|html?|md|txt|json|xml|csv|png|jpe?g|gif|webp|mp4|mov|mkv|webm|avi|mpe?g|ts|js)$/i;

/** A web address, or else the path of a local file. `example.com/a` is an address unless such a file exists. */
export async function resolveTarget(target: string, { files }: Context): Promise<URL | string> {
  if (/^file:/i.test(target)) return target;
  if (SCHEME.test(target)) return webUrl(target) ?? refuse(target);
  if (/^(localhost|[\d.]+|\[[\da-f:]+\]):\d+([/?#]|$)/i.test(target))
    return webUrl(`http://${target}`) ?? refuse(target);
  const topLevel = target.match(BARE_HOST)?.groups?.topLevel;
  if (!topLevel || FILE_EXTENSION.test(topLevel) || (await files.has(target))) return target;
  return webUrl(`https://${target}`) ?? refuse(target);
}

/** The part of a page that a URL names. A single-page app's route and a browser's text highlight name none. */
export function fragmentOf({ hash }: URL): string | undefined {
  const [name = ""] = hash.slice(1).split(":~:");
  if (/^(?:$|top$|[/!])/.test(name)) return undefined;
  return percentDecoded(name);
}

/** Unlike `decodeURIComponent`, it takes a stray `%` as itself. */
export function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get("text") ?? "";
}

function refuse(target: string): never {
  throw new Failure("invalid_input", `"${target}" is not an http or https URL.`, {
    hint: "Give an address like https://example.com/page, or the path of a file.",
  });
}
