// An object after its fixes, with the changed lines marked.

import { diffLines } from "diff";
import { button, element } from "./dom.js";
import { hangStyle } from "./hanging-indent.js";

/** A run of unchanged lines longer than this is folded, so that the changes stay in sight. */
const LONGEST_UNFOLDED = 12;
const CONTEXT_LINES = 3;

/**
 * @param {string} before
 * @param {string} after
 * @returns {HTMLElement}
 */
export function fixedYaml(before, after) {
  const title = element("strong", "Resulting YAML");
  const lines = diffLines(before, after).flatMap(({ added, removed, value }) => {
    if (added || removed) return rows(added ? "ins" : "del", linesOf(value));
    // A top-level key is never folded away, or a change in `spec` would seem to be in `metadata`.
    return value.split(/^(?=\w)/m).flatMap((section) => unchanged(linesOf(section)));
  });
  return element(
    "div.result",
    element(
      "div.heading",
      title,
      button("Copy YAML", (pressed) => copy(after, pressed)),
    ),
    element("p.quiet", "The policy makes these changes as you apply. Your manifest can stay as it is."),
    element("pre", ...lines),
  );
}

/**
 * @param {string} text
 * @returns {string[]} Each with its newline.
 */
function linesOf(text) {
  return text.split(/(?<=\n)/);
}

/**
 * @param {string} tag
 * @param {string[]} lines
 * @returns {HTMLElement[]}
 */
function rows(tag, lines) {
  return lines.map((line) => {
    const row = element(tag, line);
    row.style.cssText = hangStyle(line);
    return row;
  });
}

/**
 * @param {string[]} lines
 * @returns {HTMLElement[]}
 */
function unchanged(lines) {
  if (lines.length <= LONGEST_UNFOLDED) return rows("span", lines);
  const folded = lines.slice(CONTEXT_LINES, -CONTEXT_LINES);
  const unfold = button(`Show ${folded.length} unchanged lines`, () => fold.replaceWith(...rows("span", folded)));
  const fold = element("span", unfold);
  return [...rows("span", lines.slice(0, CONTEXT_LINES)), fold, ...rows("span", lines.slice(-CONTEXT_LINES))];
}

/**
 * @param {string} text
 * @param {HTMLElement} pressed
 * @returns {Promise<void>}
 */
async function copy(text, pressed) {
  try {
    await navigator.clipboard.writeText(text);
    pressed.textContent = "Copied";
  } catch {
    pressed.textContent = "The browser refused";
  }
}
