// Runs the policy off the page's thread, so that a large paste never freezes the editor.

import init, { check, rules } from "./playground.js";

/** @import { Input, Report, WorkerMessage } from "./types.js" */

/**
 * @param {() => Promise<WorkerMessage>} work
 * @returns {Promise<void>}
 */
async function answer(work) {
  postMessage(await work().catch((error) => ({ failure: String(error) })));
}

/**
 * @param {Input} input
 * @returns {Report}
 */
function report({ manifests, settings, namespace, user, groups }) {
  const { settingsError, documents, findings } = JSON.parse(check(manifests, settings, namespace, user, groups));
  const objects = documents.map((/** @type {{ findings: number[] }} */ document) => ({
    ...document,
    findings: document.findings.map((position) => findings[position]),
  }));
  return { settingsError, objects };
}

addEventListener("message", ({ data }) => answer(async () => ({ report: report(data) })));

answer(async () => {
  await init();
  return { rules: JSON.parse(rules()) };
});
