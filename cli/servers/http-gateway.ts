import { randomBytes } from "node:crypto";
import { createApp, httpStatus } from "../../handlers/app.ts";
import { openApiDocument } from "../../handlers/openapi.ts";
import { enabledTools } from "../../handlers/tools/index.ts";
import { loadSettings } from "../../runtime/config/load.ts";
import { SERVE_TOKEN } from "../../runtime/config/serve.ts";
import { Failure } from "../../runtime/failure.ts";
import { version } from "../../runtime/package.ts";
import { failedResult } from "../../runtime/result.ts";
import { assertAdmitted, boundedBody } from "./http-guard.ts";
import { describeOffer, offeredTools } from "./offer.ts";

/** The router behind its guard, for any listener that speaks `Request` and `Response`. */
export interface Gateway {
  /** `peer` is the address that the connection came from. */
  answer(request: Request, peer: string): Promise<Response>;
  /** Tells the operator how to reach it. */
  announce(port: number): void;
  close(): Promise<void>;
}

export async function openGateway(): Promise<Gateway> {
  const settings = await loadSettings(process.cwd());
  const offer = describeOffer(await enabledTools(settings));
  const chosenToken = settings.get(SERVE_TOKEN);
  const token = chosenToken ?? randomBytes(32).toString("base64url");
  const app = createApp({ authority: "remote" });

  return {
    async answer(request, peer) {
      const { method, url, signal } = request;
      if (!URL.canParse(url)) return malformedRequest();
      const { origin, pathname } = new URL(url);
      try {
        assertAdmitted(request, peer, token);
        if (method === "GET" && pathname === "/openapi.json") {
          return Response.json(await openApiDocument(await offeredTools(), origin));
        }
        if (method !== "POST") {
          throw new Failure("unknown_command", `There is no route ${method} ${pathname}.`, {
            hint: "Commands are POST /domain/verb, with a JSON body. GET /openapi.json lists them.",
          });
        }
        return await app.request(url, { method, body: await boundedBody(request), signal });
      } catch (error) {
        return refusal(pathname.slice(1).replaceAll("/", "."), Failure.from(error));
      }
    },
    announce(port) {
      const shownToken = chosenToken ? `from ${SERVE_TOKEN.name}` : token;
      console.error(
        `Northstar ${version} is serving http://127.0.0.1:${port}\nToken: ${shownToken}\n${offer}`,
      );
    },
    close: () => app.close(),
  };
}

export function malformedRequest(): Response {
  return refusal(
    "",
    new Failure("invalid_input", "The request's URL or Host header is missing or malformed."),
  );
}

function refusal(commandId: string, failure: Failure): Response {
  const result = failedResult(commandId, failure);
  const status = httpStatus(result);
  const headers: HeadersInit = status === 401 ? { "www-authenticate": "Bearer" } : {};
  return Response.json(result, { status, headers });
}
