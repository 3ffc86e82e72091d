import { Failure } from "../../runtime/failure.ts";
import type { Snapshot } from "../../runtime/store/snapshots.ts";
import type { Context } from "../command.ts";

const READ_AGAIN = "Search or read the URL again for a new id.";

/** The snapshots of an earlier response, or the `wanted` among them. */
export function readStored(responseId: string, wanted: string[] | undefined, context: Context): Snapshot[] {
  const { snapshots } = context.store;
  const sourceIds = snapshots.sourceIdsOf(responseId);
  if (!sourceIds) {
    throw new Failure(
      "not_found",
      `The store has no response ${responseId}: it is mistyped or was evicted.`,
      {
        hint: READ_AGAIN,
      },
    );
  }
  const stranger = wanted?.find((sourceId) => !sourceIds.includes(sourceId));
  if (stranger) {
    throw new Failure("invalid_input", `${stranger} is not a source of ${responseId}.`, {
      hint: `Its sources are: ${sourceIds.join(", ")}.`,
    });
  }

  const chosen = wanted?.length ? wanted : sourceIds;
  const found = chosen.flatMap((sourceId) => snapshots.get(sourceId) ?? []);
  const gone = chosen.filter((id) => !found.some(({ sourceId }) => sourceId === id));
  const loss = `Not in the store (evicted, private or never read): ${gone.join(", ")}.`;
  if (found.length === 0) throw new Failure("stale", loss, { hint: READ_AGAIN });
  if (gone.length > 0) context.warn("stale", loss);
  if (found.some(({ kind }) => kind === "hit")) {
    context.warn(
      "snippet_only",
      "These are search snippets; the pages were not read. Fetch a URL for its text.",
    );
  }
  snapshots.touch(chosen);
  return found;
}
