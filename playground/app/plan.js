// The answer to "what does this change do to machines?": a card for each cluster, and marks in both editors.

import { lineButton, messageCard } from "./cards.js";
import { button, counted, element } from "./dom.js";
import { Pages } from "./pages.js";
import { Side } from "./plan-sides.js";
import { revealOnItsSide } from "./results.js";
import { card } from "./verdicts.js";

/** @import { Reveal } from "./cards.js" */
/** @import { Mark } from "./editor.js" */
/** @import { Checked } from "./plan-sides.js" */
/** @import { View } from "./results.js" */
/** @import { Input, Message } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {Message & { file: "before" | "manifests" }} Placed */
/** @typedef {{ name: string, effects: string[], headline: string, causes: Placed[], remarks: string[] }} Line */
/** @typedef {{ title: string, lines: Line[] }} Section */

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {string} namespace
 * @property {string | null} cluster
 * @property {string} name
 * @property {string[]} effects
 * @property {Placed[]} causes
 */

/**
 * @typedef {object} Plan
 * @property {Checked} before
 * @property {Checked} after
 * @property {{ sections: Section[], summary: string }} outline The changes, with those that are alike folded.
 * @property {Change[]} changes
 * @property {Placed[]} notes
 */

/** @type {Record<string, string>} By a line's gravest effect. */
const TONES = { delete: "deny", shrink: "deny", replace: "warn", unknown: "warn", stalls: "warn" };

const sectionPages = new Pages((count) => `Not listed yet: ${counted(count, "more cluster")}.`);
const warningPages = new Pages((count) => `Not listed yet: ${counted(count, "object")} with warnings.`);

/**
 * @param {Plan} plan
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {View}
 */
export function planView(plan, input, workspace) {
  const before = new Side("Before", workspace.before, plan.before);
  const after = new Side("After", workspace.manifests, plan.after);
  const reveal = revealOnItsSide(workspace);
  // The linter takes a second copy for another environment's, and would plan to create or to delete it.
  const repetition = after.repetitionAmong(plan.changes) ?? before.repetitionAmong(plan.changes);
  const sections = repetition ? [] : plan.outline.sections;
  const changes = repetition ? [] : plan.changes;
  const { denied, warned } = after.withFindings();
  // The base's errors come as notes too.
  const notes = plan.notes.filter((note) => note.file !== "before" || !before.isUnreadableAt(note));
  const needsInput = plan.changes.length === 0 || input.before.trim() === "";
  return {
    summary: [
      repetition ? element("span.unreadable", `Nothing was planned: ${repetition}.`) : plan.outline.summary,
      ...(denied.length > 0 ? [" ", element("span.denied", `${denied.length.toLocaleString("en")} denied.`)] : []),
    ],
    basis: "With no dump of the cluster, an autoscaled group’s count is not known.",
    cards: [
      ...(needsInput ? [invitation(input, workspace)] : []),
      ...before.faultCards,
      ...after.faultCards,
      ...denied.map((it) => card(it, workspace)),
      sectionPages.list(sections, (section) => sectionCard(section, reveal)),
      warningPages.list(warned, (it) => card(it, workspace)),
      ...notes.map((note) => messageCard("notJudged", "Note", note, reveal)),
    ],
    marks: [...after.marks, ...causeMarks(changes, "manifests")],
    marksBefore: [...before.marks, ...causeMarks(changes, "before")],
  };
}

/**
 * @param {Change[]} changes
 * @param {Placed["file"]} file
 * @returns {Mark[]} One for each cause, however many groups share it.
 */
function causeMarks(changes, file) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  for (const { effects, causes } of changes) {
    const severity = effects[0] in TONES ? "warning" : "info";
    for (const cause of causes.filter((it) => it.file === file)) {
      marks.set(`${cause.line} ${severity} ${cause.message}`, { ...cause, severity, message: wordsOf(cause) });
    }
  }
  return [...marks.values()];
}

/**
 * @param {Placed} cause
 * @returns {string} Without the advice to give a dump or the flag for one, as the page takes none.
 */
function wordsOf({ message }) {
  return message.replace(/, or [^,;]* --live$/, "").replace(/ --live$/, " a dump of the cluster");
}

/**
 * @param {Section} section
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
function sectionCard({ title, lines }, reveal) {
  const tones = lines.map(({ effects }) => TONES[effects[0]] ?? "fix");
  const tone = ["deny", "warn"].find((it) => tones.includes(it)) ?? "fix";
  const items = lines.map(({ name, headline, causes, remarks }, place) =>
    element(
      `div.finding.${tones[place]}`,
      element("div.heading", element("span", element("strong", `${name} `), headline)),
      ...causes.map((it) => element("p.heading", element("span", wordsOf(it)), lineButton(it, reveal))),
      ...remarks.map((remark) => element("p.quiet", remark)),
    ),
  );
  return element(`article.${tone}`, element("h3", title), ...items);
}

/**
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
function invitation(input, workspace) {
  const words = element("p", "Put the manifests as they are under Before, and as they will be under After.");
  const canCopy = input.before.trim() === "" && input.manifests.trim() !== "";
  const copy = canCopy && button("Copy After to Before", () => workspace.before.replace(workspace.manifests.text));
  const example = button("Try an example", async () => {
    try {
      const { before, after } = await (await fetch("plan.json")).json();
      const settings = workspace.usesExampleSettings ? "" : workspace.settings.text;
      workspace.openOwn({ before, manifests: after, settings });
    } catch {
      words.textContent = "The example could not be loaded.";
    }
  });
  return element("div", words, element("p", copy, " ", example));
}
