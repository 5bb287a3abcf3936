// An object after its fixes, with the changed lines marked.

import { diffLines } from "diff";
import { button, element } from "./dom.js";

/** A run of unchanged lines longer than this is folded, so that the changes stay in sight. */
const LONGEST_UNFOLDED = 12;
const CONTEXT_LINES = 4;

/**
 * @param {string} before
 * @param {string} after
 * @returns {HTMLElement}
 */
export function fixedYaml(before, after) {
  const title = element("strong", "Resulting YAML");
  const lines = diffLines(before, after).flatMap(({ added, removed, value }) => {
    const run = value.split(/(?<=\n)/);
    if (added || removed) return run.map((line) => element(added ? "ins" : "del", line));
    return unchanged(run);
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
 * @param {string[]} lines
 * @returns {HTMLElement[]}
 */
function unchanged(lines) {
  /** @type {(some: string[]) => HTMLElement[]} */
  const rows = (some) => some.map((line) => element("span", line));
  if (lines.length <= LONGEST_UNFOLDED) return rows(lines);
  const folded = lines.slice(CONTEXT_LINES, -CONTEXT_LINES);
  const unfold = button(`Show ${folded.length} unchanged lines`, () => fold.replaceWith(...rows(folded)));
  const fold = element("span", unfold);
  return [...rows(lines.slice(0, CONTEXT_LINES)), fold, ...rows(lines.slice(-CONTEXT_LINES))];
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
