// The questions that the page can answer. Each has a radio button in index.html, and its call in worker.js.

import { byId } from "./dom.js";
import { planView } from "./plan.js";
import { verdictsView } from "./verdicts.js";
import { whyView } from "./why.js";

/** @import { View } from "./results.js" */
/** @import { Input, Mode } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @type {Record<Mode, { heading: string, view: (answer: never, input: Input, workspace: Workspace) => View }>} */
const MODES = {
  check: { heading: "Manifests", view: verdictsView },
  plan: { heading: "After", view: planView },
  why: { heading: "Manifests and dumps", view: whyView },
};

/**
 * @param {Mode} mode
 * @returns {void}
 */
export function showMode(mode) {
  byId("manifests-heading").textContent = MODES[mode].heading;
  byId("before").hidden = mode !== "plan";
}

/**
 * @param {unknown} answer What the worker gave for this input, and so of the type that its mode's view takes.
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {View}
 */
export function viewOf(answer, input, workspace) {
  return MODES[input.mode].view(/** @type {never} */ (answer), input, workspace);
}
