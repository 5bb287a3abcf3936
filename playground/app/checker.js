// The page's side of the worker. It runs one check at a time, and drops a report whose input has since changed.

/** @import { Input, Report, Rule, WorkerMessage } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(rules: Rule[]) => void} onRules
 * @property {(report: Report<unknown>, input: Input) => void} onReport
 * @property {(message: string) => void} onFailure
 */

export class Checker {
  /** @type {Worker | null} */
  #worker = null;
  #isReady = false;
  /** @type {Input | null} */
  #running = null;
  /** @type {Input | null} */
  #waiting = null;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /**
   * @param {Input} input
   * @returns {void}
   */
  check(input) {
    this.#waiting = input;
    this.#worker ??= this.#startWorker();
    this.#runNext();
  }

  /** @returns {Worker} */
  #startWorker() {
    const worker = new Worker("worker.js", { type: "module" });
    worker.addEventListener("message", ({ data }) => this.#receive(data));
    worker.addEventListener("error", () => this.#fail("its script did not load"));
    return worker;
  }

  /** @returns {void} */
  #runNext() {
    if (!this.#isReady || this.#running || !this.#waiting) return;
    [this.#running, this.#waiting] = [this.#waiting, null];
    this.#worker?.postMessage(this.#running);
  }

  /**
   * @param {WorkerMessage} message
   * @returns {void}
   */
  #receive(message) {
    if ("failure" in message) return this.#fail(message.failure);
    if ("rules" in message) {
      this.#isReady = true;
      this.#listener.onRules(message.rules);
    } else if (this.#running && !this.#waiting) {
      this.#listener.onReport(message.report, this.#running);
    }
    this.#running = null;
    this.#runNext();
  }

  /**
   * A module that has trapped cannot be trusted again, so the next check starts a new one.
   * @param {string} cause
   * @returns {void}
   */
  #fail(cause) {
    const wasReady = this.#isReady;
    this.#worker?.terminate();
    this.#worker = null;
    this.#isReady = false;
    this.#running = null;
    if (wasReady && this.#waiting) return this.check(this.#waiting);
    this.#listener.onFailure(`The policy ${wasReady ? "failed on this input" : "could not be loaded"}: ${cause}.`);
  }
}
