// A long list of cards, shown a page at a time. How many pages are open outlasts an edit.

import { button, element } from "./dom.js";

const PAGE_SIZE = 200;

export class Pages {
  #shown = 1;
  #describeRest;

  /** @param {(count: number) => string} describeRest Words for the items that are not listed yet. */
  constructor(describeRest) {
    this.#describeRest = describeRest;
  }

  /**
   * @template Item
   * @param {Item[]} items
   * @param {(item: Item) => Node} cardOf
   * @param {number} count How many to list before a button for more.
   * @returns {DocumentFragment}
   */
  list(items, cardOf, count = this.#shown * PAGE_SIZE) {
    const list = new DocumentFragment();
    for (const item of items.slice(0, count)) list.append(cardOf(item));
    const rest = items.slice(count);
    if (rest.length > 0) {
      const more = button("Show more", () => {
        this.#shown++;
        row.replaceWith(this.list(rest, cardOf, PAGE_SIZE));
      });
      const row = element("p.heading", this.#describeRest(rest.length), more);
      list.append(row);
    }
    return list;
  }
}
