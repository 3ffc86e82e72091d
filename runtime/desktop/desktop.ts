import { join } from "node:path";
import type { Settings } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import type { Connection } from "./connection.ts";
import { locateDriver } from "./program.ts";
import { States } from "./states.ts";

export interface DesktopPort extends Connection {
  states: States;
}

/** One app's driver: started on first use, started again if it ends, and closed with the app. */
export class Desktop {
  readonly #states: States;
  #connection: Promise<Connection> | undefined;

  constructor(stateDir: string) {
    this.#states = new States(join(stateDir, "desktop"));
  }

  async open(settings: Settings, signal: AbortSignal): Promise<DesktopPort> {
    const driver = locateDriver(settings);
    if (driver instanceof Failure) throw driver;
    this.#connection ??= this.#start(driver, settings, signal);
    return { call: (await this.#connection).call, close: () => this.close(), states: this.#states };
  }

  async close(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    // A failed start was reported to its caller, and left nothing to close.
    await (await connection?.catch(() => undefined))?.close();
  }

  #start(driver: string, settings: Settings, signal: AbortSignal): Promise<Connection> {
    const onClose = (): void => {
      if (this.#connection === starting) this.#connection = undefined;
    };
    const starting = import("./connection.ts").then(({ connect }) =>
      connect(driver, settings, { signal, onClose }),
    );
    starting.catch(onClose);
    return starting;
  }
}
