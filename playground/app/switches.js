// Steps of the manifests' undo history that also changed something outside that editor, such as the settings.
// CodeMirror can attach effects to a step, but does not save them, and these must survive a reload.

/**
 * @template State
 * @typedef {{ depth: number, before: State, after: State }} Switch `depth` counts the steps up to and with this one.
 */

/** @template State */
export class Switches {
  /** @type {Switch<State>[]} */
  #list;

  /** @param {Switch<State>[]} saved What `toJSON` gave before a reload. */
  constructor(saved) {
    this.#list = saved;
  }

  /** @returns {Switch<State>[]} */
  toJSON() {
    return this.#list;
  }

  /**
   * @param {Switch<State>} step
   * @returns {void}
   */
  add(step) {
    this.#list.push(step);
  }

  /**
   * An edit takes the place of the steps that could have been redone.
   * @param {number} depth Before that edit.
   * @returns {void}
   */
  dropPast(depth) {
    this.#list = this.#list.filter((step) => step.depth <= depth);
  }

  /**
   * @param {number} from The depth before one Undo or Redo.
   * @param {number} to The depth after it.
   * @returns {{ left: State, reached: State } | undefined}
   */
  crossed(from, to) {
    const step = this.#list.find(({ depth }) => depth === Math.max(from, to));
    if (!step) return undefined;
    return to < from ? { left: step.after, reached: step.before } : { left: step.before, reached: step.after };
  }
}
