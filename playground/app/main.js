// Joins the editors to the policy, and the policy to the results.

import { Checker } from "./checker.js";
import { byId } from "./dom.js";
import { showMode, viewOf } from "./modes.js";
import { connectPicker, showPicker } from "./picker.js";
import { scrollToResults, showFailure, showReport } from "./results.js";
import { setRules } from "./rules.js";
import { keepFocusClearOfBar } from "./summary-bar.js";
import { Workspace } from "./workspace.js";

const TYPING_PAUSE_MS = 120;

let pause = 0;
const workspace = new Workspace(checkAfterPause);
const checker = new Checker({
  onRules: setRules,
  onReport(report, input) {
    // The text has changed again, so these lines are no longer its lines.
    if (pause !== 0) return;
    showReport(report, (answer) => viewOf(answer, input, workspace), workspace);
    byId("results").ariaBusy = "false";
  },
  onFailure(message) {
    showFailure(message, workspace);
    byId("results").ariaBusy = "false";
  },
});

/** @returns {void} */
function checkAfterPause() {
  // Text that was pasted early calls this while the workspace is still being made.
  queueMicrotask(() => showMode(workspace.mode));
  byId("results").ariaBusy = "true";
  clearTimeout(pause);
  pause = setTimeout(check, TYPING_PAUSE_MS);
}

/** @returns {void} */
function check() {
  pause = 0;
  showPicker(workspace);
  byId("settings-origin").textContent = workspace.usesExampleSettings ? "from the example" : "";
  byId("unsaved").hidden = workspace.save();
  checker.check(workspace.input);
}

/** @returns {Promise<void>} */
async function loadExamples() {
  try {
    workspace.setExamples(await (await fetch("examples.json")).json());
  } catch {
    byId("notice").textContent = "The examples could not be loaded. Your own text is still checked.";
  }
  checkAfterPause();
}

connectPicker(workspace);
keepFocusClearOfBar();
byId("to-results").addEventListener("click", scrollToResults);
// Phones give no `beforeunload`, and only `beforeunload` can ask the user to stay.
addEventListener("pagehide", () => workspace.save());
addEventListener("beforeunload", (event) => {
  if (!workspace.save()) event.preventDefault();
});
checkAfterPause();
loadExamples();
