// Runs the policy off the page's thread, so that a large paste never freezes the editor.

import init, { check, plan, rules, why } from "./playground.js";

/** @import { CheckedObject, Finding, Input, Mode, Report, Verdicts, WorkerMessage } from "./types.js" */

/**
 * @param {() => Promise<WorkerMessage>} work
 * @returns {Promise<void>}
 */
async function answer(work) {
  postMessage(await work().catch((error) => ({ failure: String(error) })));
}

/**
 * @param {{ documents: (Omit<CheckedObject, "findings"> & { findings: number[] })[], findings: Finding[] }} report
 * @returns {CheckedObject[]} Each with its findings in place of their positions.
 */
function objectsOf({ documents, findings }) {
  const objects = documents.map((document) => ({
    ...document,
    findings: document.findings.map((position) => findings[position]),
  }));
  // What a class does to a Cluster that is only in the base belongs to no document, so it goes to the class.
  const claimed = new Set(documents.flatMap((document) => document.findings));
  for (const finding of findings.filter((_, position) => !claimed.has(position))) {
    const owner = objects.findLast(({ line }) => (line ?? 0) <= (finding.line ?? 0)) ?? objects[0];
    owner.findings.push(finding);
    if (owner.verdict !== "denied") owner.verdict = finding.level === "deny" ? "denied" : "warned";
  }
  return objects;
}

/**
 * @param {Input} input
 * @returns {Report<Verdicts>}
 */
function verdicts({ manifests, settings, namespace, user, groups }) {
  const report = JSON.parse(check(manifests, settings, namespace, user, groups));
  if (!report.answer) return report;
  return { ...report, answer: { objects: objectsOf(report.answer), notes: report.answer.notes } };
}

/**
 * @param {Input} input
 * @returns {Report<unknown>}
 */
function planned({ before, manifests, settings, namespace, user, groups }) {
  const report = JSON.parse(plan(before, manifests, settings, namespace, user, groups));
  if (!report.answer) return report;
  for (const name of ["before", "after"]) {
    const side = report.answer[name];
    report.answer[name] = { objects: objectsOf(side), repeated: side.repeated };
  }
  return report;
}

/** @type {Record<Mode, (input: Input) => Report<unknown>>} */
const CALLS = {
  check: verdicts,
  plan: planned,
  why: (it) => JSON.parse(why(it.manifests, it.settings, it.namespace, it.user, it.groups)),
};

addEventListener("message", (/** @type {MessageEvent<Input>} */ { data }) =>
  answer(async () => ({ report: CALLS[data.mode](data) })),
);

answer(async () => {
  await init();
  return { rules: JSON.parse(rules()) };
});
