import * as v from "valibot";
import { listOf, oneOf, wholeNumber } from "../shared/fields.ts";

/** Existing callers send these. With one provider, every valid choice is the same. */
export const providerChoice = {
  providers: v.optional(listOf(oneOf(["diffbot"], "A provider"), 8, "Only diffbot exists")),
  maxProviders: v.optional(wholeNumber(1, 8, "Only one exists")),
};
