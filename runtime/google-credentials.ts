import { sign } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { Failure, messageOf } from "./failure.ts";
import type { Ports } from "./ports.ts";
import { callProvider } from "./providers/call.ts";
import type { Provider } from "./providers/provider.ts";
import { replyFailure } from "./providers/reply.ts";

const ORIGIN = "https://oauth2.googleapis.com";
const SCOPE = "https://www.googleapis.com/auth/cloud-platform";
const ASSERTION_SECONDS = 3600;
/** A token must outlast the call that it is fetched for. */
const SPARE_SECONDS = 600;
const hint =
  "Run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS to a service account's key file.";

const quota_project_id = v.optional(v.string());
const Credentials = v.variant("type", [
  v.object({
    type: v.literal("authorized_user"),
    client_id: v.string(),
    client_secret: v.string(),
    refresh_token: v.string(),
    quota_project_id,
  }),
  v.object({
    type: v.literal("service_account"),
    client_email: v.string(),
    private_key: v.string(),
    quota_project_id,
  }),
]);
type Credentials = v.InferOutput<typeof Credentials>;

const Token = v.object({ access_token: v.string(), expires_in: v.number() });

export const googleToken: Provider<Record<string, string>, v.InferOutput<typeof Token>> = {
  name: "google-oauth",
  base: ORIGIN,
  request: (form) => ({ path: "/token", form }),
  diagnose: (reply) =>
    reply.status === 400 || reply.status === 401
      ? replyFailure(reply, "authentication_required").with({ hint })
      : undefined,
  parse: (reply) => reply.json(Token),
};

/** By the credentials that they were given for. */
const tokens = new Map<string, { value: string; until: number }>();

/** Headers that authorise a call with Google's application default credentials: those in `file`, or else gcloud's. */
export async function googleHeaders(
  file: string | undefined,
  ports: Ports,
): Promise<Record<string, string | undefined>> {
  const credentials = await readCredentials(file ? resolve(ports.places.cwd, file) : gcloudFile(ports));
  const key = JSON.stringify(credentials);
  let token = tokens.get(key);
  if (!token || token.until < Date.now()) {
    const { access_token, expires_in } = await callProvider(googleToken, grantOf(credentials, ports), ports);
    token = { value: access_token, until: Date.now() + (expires_in - SPARE_SECONDS) * 1000 };
    tokens.set(key, token);
  }
  ports.settings.conceal(token.value);
  return { authorization: `Bearer ${token.value}`, "x-goog-user-project": credentials.quota_project_id };
}

function gcloudFile({ settings }: Ports): string {
  const variable = (name: string): string | undefined => settings.find({ name })?.value;
  const home = variable("HOME");
  const parent = variable("APPDATA") ?? (home && join(home, ".config"));
  const folder = variable("CLOUDSDK_CONFIG") ?? (parent && join(parent, "gcloud"));
  if (!folder) throw new Failure("not_configured", "There are no Google credentials.", { hint });
  return join(folder, "application_default_credentials.json");
}

async function readCredentials(file: string): Promise<Credentials> {
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    throw new Failure("not_configured", `Can't read Google credentials: ${messageOf(error)}.`, { hint });
  });
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), Credentials), text);
  if (parsed.success) return parsed.output;
  throw new Failure("invalid_setting", `${file} holds neither a user's login nor a service account's key.`, {
    hint,
  });
}

function grantOf(credentials: Credentials, { settings }: Ports): Record<string, string> {
  if (credentials.type === "service_account") {
    const assertion = signedAssertion(credentials.client_email, credentials.private_key);
    settings.conceal(assertion);
    return { grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion };
  }
  const { client_id, client_secret, refresh_token } = credentials;
  for (const secret of [client_secret, refresh_token]) settings.conceal(secret);
  return { grant_type: "refresh_token", client_id, client_secret, refresh_token };
}

function signedAssertion(email: string, privateKey: string): string {
  const now = Math.floor(Date.now() / 1000);
  const claims = { iss: email, scope: SCOPE, aud: `${ORIGIN}/token`, iat: now, exp: now + ASSERTION_SECONDS };
  const unsigned = [{ alg: "RS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  try {
    return `${unsigned}.${sign("sha256", Buffer.from(unsigned), privateKey).toString("base64url")}`;
  } catch (cause) {
    throw new Failure("invalid_setting", `The private key of ${email} can't be read.`, { hint, cause });
  }
}
