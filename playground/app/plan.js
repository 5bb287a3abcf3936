// The answer to "what does this change do to machines?": a card for each cluster, and marks in the editor.

import { messageCard } from "./cards.js";
import { button, counted, element } from "./dom.js";
import { revealIn } from "./results.js";

/** @import { Mark } from "./editor.js" */
/** @import { View } from "./results.js" */
/** @import { Input, Message } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {Message & { file: "before" | "manifests" }} Placed */
/** @typedef {{ name: string, effects: string[], headline: string, causes: Placed[], remarks: string[] }} Line */
/** @typedef {{ title: string, lines: Line[] }} Section */
/** @typedef {{ outline: { sections: Section[], summary: string }, errors: Placed[], findings: number }} Plan */

/** @type {Record<string, string>} By a line's gravest effect. */
const TONES = { delete: "deny", shrink: "deny", replace: "warn", unknown: "warn", stalls: "warn" };
const MOST_SECTIONS = 200;

/**
 * @param {Plan} plan
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {View}
 */
export function planView({ outline, errors, findings }, input, workspace) {
  const sections = outline.sections.slice(0, MOST_SECTIONS);
  const leftOut = outline.sections.length - sections.length;
  const errorCards = errors.map((error) => {
    const title = `Unreadable, ${error.file === "before" ? "before" : "after"}`;
    return messageCard("unreadable", title, error, revealIn(workspace[error.file]));
  });
  const found = findings > 0 ? ` Check shows what the policy says of the manifests.` : "";
  return {
    summary: [outline.summary],
    basis: `With no dump of the cluster, an autoscaled group’s count is not known.${found}`,
    cards: [
      ...errorCards,
      ...sections.map((section) => sectionCard(section, workspace)),
      ...(leftOut > 0 ? [element("p", `Not listed: ${counted(leftOut, "more cluster")}.`)] : []),
      ...(sections.length === 0 || input.before.trim() === "" ? [invitation(workspace)] : []),
    ],
    marks: [
      ...errors.filter(isAfter).map((error) => /** @type {Mark} */ ({ ...error, severity: "error" })),
      ...sections.flatMap(({ lines }) => lines.flatMap(marksOf)),
    ],
  };
}

/**
 * @param {Placed} placed
 * @returns {boolean}
 */
function isAfter({ file }) {
  return file === "manifests";
}

/**
 * @param {Line} line
 * @returns {Mark[]}
 */
function marksOf({ name, effects, headline, causes }) {
  const severity = effects[0] in TONES ? "warning" : "info";
  return causes.filter(isAfter).map((cause) => ({ ...cause, severity, message: `${name}: ${headline}` }));
}

/**
 * @param {Section} section
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
function sectionCard({ title, lines }, workspace) {
  const tones = lines.map(({ effects }) => TONES[effects[0]] ?? "fix");
  const tone = ["deny", "warn"].find((it) => tones.includes(it)) ?? "fix";
  const items = lines.map(({ name, headline, causes, remarks }, place) =>
    element(
      `div.finding.${tones[place]}`,
      element("div.heading", element("span", element("strong", `${name} `), headline)),
      ...causes.map((cause) => causeRow(cause, workspace)),
      ...remarks.map((remark) => element("p.quiet", remark)),
    ),
  );
  return element(`article.${tone}`, element("h3", title), ...items);
}

/**
 * @param {Placed} cause
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
function causeRow(cause, workspace) {
  const label = `${isAfter(cause) ? "Line" : "Before, line"} ${cause.line}`;
  const go = cause.line !== null && button(label, (pressed) => revealIn(workspace[cause.file])(cause, pressed));
  return element("p.heading", element("span", cause.message), go);
}

/**
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
function invitation(workspace) {
  const words = element("span", "Put the manifests as they are under Before, and as they will be under After.");
  const example = button("Try an example", async () => {
    try {
      const { before, after } = await (await fetch("plan.json")).json();
      workspace.before.replace(before);
      workspace.openOwn({ manifests: after, settings: workspace.usesExampleSettings ? "" : workspace.settings.text });
    } catch {
      words.textContent = "The example could not be loaded.";
    }
  });
  return element("p.heading", words, example);
}
