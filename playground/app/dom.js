/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text nodes, so pasted text is never taken for markup.
 * @param {string} selector A tag and its classes, such as `p.quiet`.
 * @param {...(Node | string | null | undefined | false)} children Those that are absent are left out.
 * @returns {HTMLElement}
 */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @param {string} label
 * @param {(pressed: HTMLElement) => void} onPress
 * @returns {HTMLElement}
 */
export function button(label, onPress) {
  const made = element("button", label);
  made.addEventListener("click", () => onPress(made));
  return made;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
