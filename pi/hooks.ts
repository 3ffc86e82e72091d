import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Hooks } from "../handlers/app.ts";
import { fromRegistry, registeredModel } from "../runtime/model.ts";

/** What Pi lends a call: its active model, and its user when there is one to ask. */
export function hooksOf({ model, modelRegistry, hasUI, ui }: ExtensionContext): Hooks {
  return {
    model: model && fromRegistry(modelRegistry, model),
    openSteeringModel: async (choice) => registeredModel(modelRegistry, choice),
    confirm: hasUI ? (question) => ui.confirm("Northstar", question) : undefined,
  };
}
