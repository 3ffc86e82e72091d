import type * as v from "valibot";
import { defineSetting, httpUrl, type OptionalSetting, type Setting } from "../config/setting.ts";
import type { Settings } from "../config/settings.ts";
import type { Failure } from "../failure.ts";
import type { HttpRequest } from "../http/types.ts";
import type { Pace } from "../store/pacing.ts";

/** What an outside service says about itself. Several endpoints can share one. */
export interface Service {
  /** Names it in attempts, cool-downs and `NORTHSTAR_BASE_URL_<NAME>`. */
  name: string;
  /** The vendor's origin, or the setting that holds the URL of the operator's own instance. */
  base: string | OptionalSetting;
  key?: OptionalSetting;
  /** The service also answers without its key. */
  keyOptional?: boolean;
  /** Any further settings that `request` reads. */
  settings?: readonly Setting[];
  pace?: readonly Pace[];
  /** How long to stay away after a rate limit that names no time. */
  coolDownMs?: number;
  /** Recognises failures that the status code hides or misnames. Asked about every reply, before all else. */
  diagnose?(reply: ProviderReply): Failure | undefined;
}

/** One call to a service. It builds a request and parses a reply; `callProvider` does the rest. */
export interface Provider<Input, Output> extends Service {
  request(input: Input, account: Account): ProviderRequest;
  parse(reply: ProviderReply, input: Input): Output | Promise<Output>;
}

export interface Account {
  /** Empty only where the key is optional. */
  key: string;
  settings: Settings;
}

export interface ProviderRequest
  extends Pick<HttpRequest, "method" | "headers" | "query" | "json" | "form" | "redirect" | "maxBytes"> {
  /** Appended to the base, so it starts with `/` and its variable parts are already encoded. */
  path: string;
}

export interface ProviderReply {
  status: number;
  headers: Headers;
  text: string;
  /** The body as `schema`. Anything else is a `malformed_reply`. */
  json<Value>(schema: v.GenericSchema<unknown, Value>): Value;
  /** The body as `schema`, if it is that. */
  match<Value>(schema: v.GenericSchema<unknown, Value>): Value | undefined;
}

/** The settings that must be set before `service` can be called. */
export function missingSettings(service: Service, settings: Settings): Setting[] {
  const base =
    typeof service.base === "string" || settings.find(baseOverride(service)) ? undefined : service.base;
  const required = [base, service.keyOptional ? undefined : service.key];
  return required.filter((setting) => setting !== undefined).filter((setting) => !settings.find(setting));
}

export function settingsOf({ base, key, settings = [] }: Service): Setting[] {
  return [base, key, ...settings].filter((setting) => typeof setting === "object");
}

export function baseOverride({ name }: Service): OptionalSetting {
  return defineSetting({
    name: `NORTHSTAR_BASE_URL_${name.toUpperCase().replaceAll("-", "_")}`,
    description: `Replaces the origin of ${name}, keeping its paths.`,
    schema: httpUrl,
  });
}
