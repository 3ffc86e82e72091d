import * as v from "valibot";
import type { Context, Image, Reply, Style } from "../command.ts";
import { renderTree } from "./tree.ts";
import type { Look, View } from "./view.ts";

const Observation = v.object({
  stateId: v.string(),
  app: v.string(),
  title: v.string(),
  tree: v.string(),
  screenshot: v.optional(v.object({ data: v.string(), mimeType: v.string() })),
});
type Observation = v.InferOutput<typeof Observation>;

/** What the commands that return an observation have in common. */
export const observing = {
  output: Observation,
  render: ({ stateId, app, title, tree }: Observation, { bold }: Style): string =>
    `${bold(`${app}: ${title}`)}\nstateId ${stateId}\n${tree}`,
  images: ({ screenshot }: Observation): Image[] => (screenshot ? [screenshot] : []),
};

/** Makes `view` the window's newest state. */
export async function publish(view: View, request: Look, context: Context): Promise<Reply<Observation>> {
  const { app, title, screenshot } = view;
  const { tree, cut } = renderTree(view.rows);
  const stateId = await (await context.desktop()).states.save(request, view.state);
  const gaps = [
    (cut || view.truncated) && "The window holds more than is shown. A screenshot may show the rest.",
    view.controls.size === 0 && "The window exposes no controls. Use a screenshot and coordinates.",
    request.includeScreenshot && !screenshot && "The driver could not take a screenshot.",
  ].filter((gap) => typeof gap === "string");
  for (const gap of gaps) context.warn("incomplete_observation", gap);
  return {
    data: { stateId, app, title, tree, ...(screenshot && { screenshot }) },
    outcome: gaps.length > 0 ? "partial" : "success",
  };
}
