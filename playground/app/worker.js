// Runs the policy off the page's thread, so that a large paste never freezes the editor.

import init, { check, plan, rules, why } from "./playground.js";

/** @import { Input, Mode, Report, Verdicts, WorkerMessage } from "./types.js" */

/**
 * @param {() => Promise<WorkerMessage>} work
 * @returns {Promise<void>}
 */
async function answer(work) {
  postMessage(await work().catch((error) => ({ failure: String(error) })));
}

/**
 * @param {Input} input
 * @returns {Report<Verdicts>}
 */
function verdicts({ manifests, settings, namespace, user, groups }) {
  const report = JSON.parse(check(manifests, settings, namespace, user, groups));
  if (!report.answer) return report;
  const { documents, findings, notes } = report.answer;
  const objects = documents.map((/** @type {{ findings: number[] }} */ document) => ({
    ...document,
    findings: document.findings.map((position) => findings[position]),
  }));
  return { ...report, answer: { objects, notes } };
}

/** @type {Record<Mode, (input: Input) => Report<unknown>>} */
const CALLS = {
  check: verdicts,
  plan: (it) => JSON.parse(plan(it.before, it.manifests, it.settings, it.namespace, it.user, it.groups)),
  why: (it) => JSON.parse(why(it.manifests, it.settings, it.namespace, it.user, it.groups)),
};

addEventListener("message", (/** @type {MessageEvent<Input>} */ { data }) =>
  answer(async () => ({ report: CALLS[data.mode](data) })),
);

answer(async () => {
  await init();
  return { rules: JSON.parse(rules()) };
});
