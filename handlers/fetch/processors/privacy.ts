import type { Context } from "../../command.ts";

const CREDENTIAL_WORD =
  /(?:token|signature|secret|passw(?:or)?d|credentials?|(?:api|access|auth|private|resource|rl)key|sess(?:ion)?id)$|^(?:key|sig|auth|authorization|jwt|hmac|session|sid|pwd|otp|ticket|code)$/;
const JSON_WEB_TOKEN = /eyJ[\w-]{8,}\.[\w-]{8,}\./;
const INTERNAL_NAME = /^[^.:]+\.?$|\.(?:local|internal|intranet|lan|corp|home|home\.arpa|onion)\.?$/;

/** Why `url` must not be handed to anyone else, if it must not. */
export async function whyPrivate(url: URL, { isPublicHost }: Context): Promise<string | undefined> {
  if (carriesCredentials(url)) return "its address seems to hold a login, key or signature";
  if (INTERNAL_NAME.test(url.hostname) || !(await isPublicHost(url)))
    return "its host is not known to be public";
  return undefined;
}

function carriesCredentials({ username, password, pathname, search }: URL): boolean {
  // Unescaped, so that the parameters of a nested address count too.
  const rest = (pathname + search).replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const words = [...rest.matchAll(/[?&;]([^?&;=]+)=/g)].flatMap(([, name = ""]) =>
    name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/),
  );
  return (
    Boolean(username || password) ||
    JSON_WEB_TOKEN.test(rest) ||
    words.some((word) => CREDENTIAL_WORD.test(word.toLowerCase()))
  );
}
