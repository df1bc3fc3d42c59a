// Work that is in progress, of which the status line keeps count.

import { Refusal, query } from "./api.js";
import { setBusy, setFailure } from "./status.js";

/** A task of which only the newest run matters. */
export class Newest {
  #controller = new AbortController();
  /** @type {string | undefined} */
  #key;

  /** @param {(error: unknown) => void} [fail] Is told why the newest run failed. The status then leaves the task out. */
  constructor(fail) {
    this.fail = fail ?? ((/** @type {unknown} */ error) => setFailure(this, reasonOf(error)));
    this.counts = !fail;
  }

  /**
   * Stops the last run and starts `work`, unless the last run had the same parameters and did not fail.
   * @param {import("./api.js").Parameters} parameters
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async run(parameters, work) {
    if (this.#key === query(parameters)) return;
    this.stop();
    this.#key = query(parameters);
    const { signal } = this.#controller;
    setBusy(this, Number(this.counts));
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#key = undefined;
      this.fail(error);
    }
    if (!signal.aborted) setBusy(this, 0);
  }

  stop() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#key = undefined;
    setBusy(this, 0);
    setFailure(this, null);
  }
}

/**
 * Why a request failed, in words for the user.
 * @param {unknown} error
 * @returns {string}
 */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "The server did not answer.";
}

/**
 * Waits before a request that the user's next move is likely to make needless.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
