// What is wrong with either side of a plan: text that cannot be read, findings, and objects that are there twice.

import { lineButton, messageCard } from "./cards.js";
import { element } from "./dom.js";
import { revealIn } from "./results.js";
import { marksOf, withFolds } from "./verdicts.js";

/** @import { Editor, Mark } from "./editor.js" */
/** @import { CheckedObject, Position, Verdict } from "./types.js" */
/** @import { Listed } from "./verdicts.js" */

/** @typedef {{ objects: CheckedObject[], repeated: number[][] }} Checked `repeated` has positions among `objects`. */

export class Side {
  #title;
  #reveal;
  #objects;
  #repeated;

  /**
   * @param {"Before" | "After"} title
   * @param {Editor} editor
   * @param {Checked} checked
   */
  constructor(title, editor, { objects, repeated }) {
    this.#title = title;
    this.#reveal = revealIn(editor);
    // Fixes are for Check to show, and the plan lists the notes.
    this.#objects = objects.map((object) => ({
      ...object,
      findings: object.findings.filter(({ level }) => level !== "fix"),
      notes: [],
    }));
    this.#repeated = repeated.map((positions) => positions.map((position) => this.#objects[position]));
  }

  /** @returns {Mark[]} */
  get marks() {
    /** @type {(copies: CheckedObject[]) => Mark[]} */
    const repeats = (copies) => copies.map((it) => ({ ...it, severity: "warning", message: this.#repetition(copies) }));
    return [...this.#objects.flatMap(marksOf), ...this.#repeated.flatMap(repeats)];
  }

  /** @returns {HTMLElement[]} For the faults that bear on the plan itself. */
  get faultCards() {
    const title = `Unreadable, ${this.#title.toLowerCase()}`;
    const unreadable = this.#judged("unreadable").map((object) =>
      messageCard("unreadable", title, { ...object, message: object.reason ?? "" }, this.#reveal),
    );
    return [...unreadable, ...this.#repeated.map((copies) => this.#repetitionCard(copies))];
  }

  /** @returns {{ denied: Listed[], warned: Listed[] }} */
  withFindings() {
    const [denied, warned] = [this.#judged("denied"), this.#judged("warned")];
    const listed = withFolds([...denied, ...warned]);
    return { denied: listed.slice(0, denied.length), warned: listed.slice(denied.length) };
  }

  /**
   * @param {{ kind: string, namespace: string, name: string, cluster: string | null }[]} changes
   * @returns {string | undefined} Words for the first repeated object that one of these changes is about.
   */
  repetitionAmong(changes) {
    const copies = this.#repeated.find(([{ kind, namespace, name }]) =>
      changes.some(
        (it) => it.kind === kind && it.namespace === namespace && (kind === "Cluster" ? it.cluster : it.name) === name,
      ),
    );
    return copies && this.#repetition(copies);
  }

  /**
   * @param {Position} position
   * @returns {boolean}
   */
  isUnreadableAt({ line, column }) {
    return this.#judged("unreadable").some((it) => it.line === line && it.column === column);
  }

  /**
   * @param {Verdict} verdict
   * @returns {CheckedObject[]}
   */
  #judged(verdict) {
    return this.#objects.filter((object) => object.verdict === verdict);
  }

  /**
   * @param {CheckedObject[]} copies
   * @returns {string}
   */
  #repetition(copies) {
    const { kind, name } = copies[0];
    return `${kind} ${name} is in ${this.#title} ${copies.length === 2 ? "twice" : `${copies.length} times`}`;
  }

  /**
   * @param {CheckedObject[]} copies
   * @returns {HTMLElement}
   */
  #repetitionCard(copies) {
    const { kind, name } = copies[0];
    return element(
      "article.warned",
      element("h3", element("span.verdict", "Repeated"), ` ${kind} ${name}`),
      element("p", `${this.#repetition(copies)}. A cluster has only one, so keep one of them.`),
      element("p", ...copies.flatMap((copy) => [lineButton(copy, this.#reveal), " "])),
    );
  }
}
