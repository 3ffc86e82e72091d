import { settingsOf } from "../../runtime/providers/provider.ts";
import { oneOf } from "../shared/fields.ts";
import { diffbotGraph } from "../shared/vendors/diffbot.ts";
import { sparql } from "./sparql.ts";

export const language = oneOf(["dql", "sparql"], "dql for Diffbot, sparql for your own endpoint");
export const graphSettings = [...settingsOf(diffbotGraph), ...settingsOf(sparql)];
