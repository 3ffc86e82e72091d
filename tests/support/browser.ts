import { connect, isIP, type NetConnectOpts } from "node:net";
import { onTestFinished } from "vitest";
import { type BrowserOptions, Browsers } from "../../runtime/browser/port.ts";
import { layerOf, Settings } from "../../runtime/config/settings.ts";
import { scratch } from "./app.ts";

/** What `testApp` needs in its `env` to find Chromium. */
export const BROWSER_ENV = { PATH: process.env.PATH };

/** The real browser port, closed when the test ends. `portWith` is a later call under other settings. */
export function testBrowser(env: Record<string, string> = {}, options: BrowserOptions = {}) {
  const browsers = new Browsers(options);
  const base = { ...BROWSER_ENV, HOME: scratch(), ...env };
  onTestFinished(() => browsers.close());
  const portWith = (changes = {}, signal = new AbortController().signal) => {
    const entries = Object.entries({ ...base, ...changes }).map(([name, value = ""]) => ({
      name,
      value,
      source: "test",
    }));
    return browsers.portFor(new Settings([layerOf(entries)]), signal);
  };
  return { browsers, port: portWith(), portWith };
}

/** Resolves only `names`. It records the address that each connection was meant for, and dials loopback instead. */
export function stubNetwork(names: Record<string, () => string[]>) {
  const dialled: string[] = [];
  const network = {
    async resolve(host: string) {
      if (!names[host]) throw Object.assign(new Error(host), { code: "ENOTFOUND" });
      return names[host]().map((address) => ({ address, family: isIP(address) }));
    },
    connect({ host, port, lookup }: NetConnectOpts & { host: string; port: number }) {
      if (isIP(host)) dialled.push(host);
      return connect({
        host: isIP(host) ? "127.0.0.1" : host,
        port,
        lookup: (name, options, done) =>
          lookup(name, { ...options, all: true }, (error, found) => {
            if (error) return done(error, "");
            dialled.push(...found.map(({ address }) => address));
            done(null, [{ address: "127.0.0.1", family: 4 }]);
          }),
      });
    },
  };
  return { network, dialled };
}
