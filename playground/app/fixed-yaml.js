// An object after its fixes, with the changed lines marked.

import { diffLines } from "diff";
import { button, element } from "./dom.js";
import { numbered } from "./folds.js";
import { hangStyle } from "./hanging-indent.js";

/** @import { Folds } from "./folds.js" */
/** @import { CheckedObject } from "./types.js" */

/** A run of unchanged lines longer than this is folded, so that the changes stay in sight. */
const LONGEST_UNFOLDED = 12;
const CONTEXT_LINES = 3;

/**
 * @param {CheckedObject} object
 * @param {Folds} folds
 * @returns {HTMLElement | false}
 */
export function fixedYaml(object, folds) {
  const { unfixed, fixed, fixedManifest } = object;
  if (!unfixed || !fixed || !fixedManifest) return false;
  const leftOut = diffLines(fixedManifest, fixed).flatMap(({ added, value }) => (added ? linesOf(value) : []));
  return element(
    "div.result",
    element(
      "div.heading",
      element("strong", "Resulting YAML"),
      button("Copy YAML", (pressed) => copy(fixedManifest, pressed)),
    ),
    element("p.quiet", `The policy makes these changes as you apply.${whatIsLeftToDo(object)}`),
    leftOut.length > 0 &&
      element(
        "p.note",
        "Keep ",
        element("code", leftOut.map((line) => line.trim()).join(" ")),
        " out of your manifest: there, each apply would undo the autoscaler. The copy leaves it out.",
      ),
    element("pre", ...changedLines(unfixed, fixed, folds)),
  );
}

/**
 * @param {CheckedObject} object
 * @returns {string}
 */
function whatIsLeftToDo({ verdict, notes }) {
  if (verdict === "warned") return " They do not mend what it warns of.";
  return notes.length === 0 ? " Your manifest can stay as it is." : "";
}

/**
 * @param {string} before
 * @param {string} after
 * @param {Folds} folds
 * @returns {HTMLElement[]}
 */
function changedLines(before, after, folds) {
  const runs = diffLines(before, after).flatMap(({ added, removed, value }) => {
    if (added || removed) return [{ tag: added ? "ins" : "del", lines: linesOf(value) }];
    // A top-level key is never folded away, or a change in `spec` would seem to be in `metadata`.
    return value.split(/^(?=\w)/m).map((section) => ({ tag: "span", lines: linesOf(section) }));
  });
  const isLong = runs.map(({ tag, lines }) => tag === "span" && lines.length > LONGEST_UNFOLDED);
  const names = numbered(isLong.map((long) => (long ? "long run" : "run")));
  return runs.flatMap(({ tag, lines }, at) =>
    isLong[at] && !folds.has(names[at]) ? folded(lines, () => folds.add(names[at])) : rows(tag, lines),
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
 * @param {() => void} onUnfold
 * @returns {HTMLElement[]}
 */
function folded(lines, onUnfold) {
  const hidden = lines.slice(CONTEXT_LINES, -CONTEXT_LINES);
  const unfold = button(`Show ${hidden.length} unchanged lines`, () => {
    fold.replaceWith(...rows("span", hidden));
    onUnfold();
  });
  // The lines stay in the page, out of sight, so that a selection across the fold is whole YAML.
  const outOfSight = element("span.folded-lines", hidden.join(""));
  outOfSight.ariaHidden = "true";
  const fold = element("span.fold", unfold, outOfSight);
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
