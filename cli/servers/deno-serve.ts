import { Failure } from "../../runtime/failure.ts";
import { failedResult } from "../../runtime/result.ts";
import { openGateway } from "./http-gateway.ts";

const gateway = await openGateway().catch(async (error: unknown) => {
  const { print } = await import("../output.ts");
  return process.exit(await print(failedResult("serve", Failure.from(error)), "human"));
});

/** The entry for `deno serve`, which does the listening itself. */
export default {
  fetch: (request: Request, { remoteAddr }: { remoteAddr: { hostname?: string } }): Promise<Response> =>
    gateway.answer(request, remoteAddr.hostname ?? ""),
  onListen: ({ port }: { port: number }): void => gateway.announce(port),
};
