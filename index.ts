export { type App, type AppOptions, createApp } from "./handlers/app.ts";
export type { Model } from "./runtime/model.ts";
export type { Result } from "./runtime/result.ts";
