// The cards: one object's verdict and findings, or a message that is about no object.

import { button, counted, element } from "./dom.js";
import { fixedYaml } from "./fixed-yaml.js";
import { numbered } from "./folds.js";
import { explainRule } from "./rules.js";

/** @import { Folds } from "./folds.js" */
/** @import { CheckedObject, Finding, Message, Position, Verdict } from "./types.js" */
/** @typedef {(position: Position, pressed: HTMLElement) => void} Reveal */

/** @type {Record<Verdict, string>} In the order in which objects are listed. */
export const VERDICTS = {
  denied: "Denied",
  unreadable: "Unreadable",
  warned: "Accepted with warnings",
  fixed: "Accepted with changes",
  accepted: "Accepted",
  notJudged: "Not read",
};

const LEVELS = { deny: "Denial", warn: "Warning", fix: "Change" };

/**
 * @param {CheckedObject} object
 * @param {Folds} folds
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
export function objectCard(object, folds, reveal) {
  const { verdict, kind, name, namespace, reason, notes, findings } = object;
  const foldNames = numbered(findings.map(({ rule }) => rule));
  const title = element(
    "h3",
    element("span.verdict", VERDICTS[verdict]),
    ` ${kind} ${name} `,
    namespace && element("span.quiet", `in ${namespace}`),
  );
  return element(
    `article.${verdict}`,
    element("div.heading", title, findings.length === 0 && lineButton(object, reveal)),
    reason && element("p", sentence(reason)),
    ...notes.map((note) => element("p.note", sentence(note))),
    ...findings.map((finding, at) => findingItem(finding, ruleFold(finding.rule, folds, foldNames[at]), reveal)),
    fixedYaml(object, folds),
  );
}

/**
 * @param {Verdict} tone
 * @param {string} title
 * @param {Message} message
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
export function messageCard(tone, title, message, reveal) {
  const heading = element("div.heading", element("h3", element("span.verdict", title)), lineButton(message, reveal));
  return element(`article.${tone}`, heading, element("p", sentence(message.message)));
}

/**
 * @param {string} rule
 * @param {Folds} folds
 * @param {string} name Its name among them.
 * @returns {HTMLElement}
 */
function ruleFold(rule, folds, name) {
  const fold = explainRule(rule, "About this rule", folds.has(name));
  fold.addEventListener("toggle", () => (fold.open ? folds.add(name) : folds.delete(name)));
  return fold;
}

/**
 * @param {Finding} finding
 * @param {HTMLElement} explanation
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
function findingItem(finding, explanation, reveal) {
  const { level, rule, path, problem, excuse, changedBy, related, breaks } = finding;
  const title = element("span", element("strong", `${LEVELS[level]} `), element("code", rule));
  return element(
    `div.finding.${level}`,
    element("div.heading", title, lineButton(finding, reveal)),
    element("p.quiet", element("code", path)),
    element("p", sentence(problem)),
    element("p", level === "fix" ? describeChange(finding) : finding.remedy),
    related && element("p.heading", `See also ${related.kind} ${related.name}.`, lineButton(related, reveal)),
    breaks && brokenClusters(breaks, reveal),
    excuse && element("p.note", `Not denied: ${excuse}.`),
    changedBy && element("p.note", `Changed by ${changedBy}.`),
    explanation,
  );
}

/**
 * @param {NonNullable<Finding["breaks"]>} clusters
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
function brokenClusters(clusters, reveal) {
  const others = clusters.length > 1 ? ` and ${counted(clusters.length - 1, "other")}` : "";
  return element("p.heading", `This breaks Cluster ${clusters[0].name}${others}.`, lineButton(clusters[0], reveal));
}

/**
 * @param {Finding} fix
 * @returns {string}
 */
function describeChange({ newValue, onPods }) {
  // An annotation that holds JSON is hard to read once its quotes are escaped.
  const value = typeof newValue === "string" && newValue.includes('"') ? `'${newValue}'` : JSON.stringify(newValue);
  const change = newValue === null ? "removes it" : `sets it to ${value}`;
  return `The policy ${change}${onPods ? " on each Pod, and leaves this object as it is" : ""}.`;
}

/**
 * @param {string} clause
 * @returns {string} With a capital, unless it opens with a name such as `apiVersion` or `spec.replicas`.
 */
function sentence(clause) {
  return clause.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/(?<![.?])$/, ".");
}

/**
 * @param {Position} position
 * @param {Reveal} reveal
 * @returns {HTMLElement | false}
 */
export function lineButton(position, reveal) {
  const label = `${position.file === "before" ? "Before, line" : "Line"} ${position.line}`;
  return position.line !== null && button(label, (pressed) => reveal(position, pressed));
}
