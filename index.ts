export { type App, type AppOptions, createApp } from "./handlers/app.ts";
export type { Result } from "./runtime/result.ts";
