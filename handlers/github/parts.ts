import { Failure } from "../../runtime/failure.ts";
import type { Context } from "../command.ts";

/** The further requests of one document. One that fails leaves a gap, which the document then states. */
export class Parts {
  readonly gaps: string[] = [];
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  async read<Value>(name: string, work: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      this.#context.signal.throwIfAborted();
      this.lack(`Its ${name} could not be read (${Failure.from(error).code}).`);
      return undefined;
    }
  }

  lack(sentence: string): void {
    this.gaps.push(`[${sentence}]`);
    this.#context.warn("incomplete", sentence);
  }
}
