// What the user has opened on each card. The cards are made anew for every report, and must come back as they were.

/** @typedef {Set<string>} Folds The open parts of one card. */

export class FoldsByCard {
  /** @type {Map<string, Folds>} */
  #byName = new Map();
  /** @type {string[]} */
  #lastNames = [];

  /**
   * A card is known by its name. While that is being edited, or cannot be read, it is known by its place.
   * @param {string[]} titles Those of the new report's cards, in the order of the text.
   * @returns {Folds[]} One for each, to read and to change.
   */
  follow(titles) {
    const names = numbered(titles);
    const present = new Set(names);
    const folds = names.map((name, place) => {
      const former = this.#lastNames[place];
      return this.#byName.get(name) ?? (present.has(former) ? undefined : this.#byName.get(former)) ?? new Set();
    });
    // A card that has gone may return, as when a `---` is typed again.
    const inUse = new Set(folds);
    const absent = [...this.#byName].filter(([, open]) => open.size > 0 && !inUse.has(open));
    this.#byName = new Map(absent);
    names.forEach((name, place) => this.#byName.set(name, folds[place]));
    this.#lastNames = names;
    return folds;
  }
}

/**
 * @param {string[]} names
 * @returns {string[]} Each with a number that tells it from its namesakes.
 */
export function numbered(names) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return names.map((name) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name} ${counts.get(name)}`;
  });
}
