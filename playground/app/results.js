// The results' half of the page, and what is shown there whatever was asked: failures, and faults in the settings.

import { messageCard } from "./cards.js";
import { byId, counted, element } from "./dom.js";

/** @import { Reveal } from "./cards.js" */
/** @import { Editor, Mark } from "./editor.js" */
/** @import { Folds } from "./folds.js" */
/** @import { Report } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @typedef {object} View An answer, such as the verdicts, as it is shown.
 * @property {(Node | string)[]} summary
 * @property {string} basis What it rests on.
 * @property {Node[]} cards
 * @property {Mark[]} marks For the manifests.
 * @property {Mark[]} [marksBefore] For the base of a plan.
 */

/** @type {HTMLElement | null} The button whose line the user last went to see. */
let wayBack = null;
/** @type {Folds | null} Stands for that button's card, which is made anew for every report. */
let visitedCard = null;

/**
 * @template Answer
 * @param {Report<Answer>} report
 * @param {(answer: Answer) => View} viewOf
 * @param {Workspace} workspace
 * @returns {void}
 */
export function showReport(report, viewOf, workspace) {
  const reveal = revealIn(workspace.settings);
  if ("settingsError" in report) {
    workspace.settings.mark([{ ...report.settingsError, severity: "error" }]);
    const card = messageCard("unreadable", "Invalid settings", report.settingsError, reveal);
    return show({ ...nothingChecked(": the settings are not valid."), cards: [card] }, workspace);
  }
  const { settingsNotes, answer } = report;
  workspace.settings.mark(settingsNotes.map((note) => ({ ...note, severity: "warning" })));
  const shown = viewOf(answer);
  if (settingsNotes.length > 0) {
    shown.summary.push(" ", element("span.warned", `${counted(settingsNotes.length, "warning")} about the settings.`));
    shown.cards.unshift(...settingsNotes.map((it) => messageCard("warned", "Warning about the settings", it, reveal)));
  }
  show(shown, workspace);
}

/**
 * @param {string} message
 * @param {Workspace} workspace
 * @returns {void}
 */
export function showFailure(message, workspace) {
  workspace.settings.mark([]);
  show({ ...nothingChecked(`. ${message}`), basis: "An edit makes the page try again." }, workspace);
}

/**
 * Goes back to the finding whose line the user went to see, or else to the first denial.
 * @returns {void}
 */
export function scrollToResults() {
  if (wayBack?.isConnected) {
    wayBack.scrollIntoView({ block: "center" });
    return wayBack.focus({ preventScroll: true });
  }
  const results = byId("results");
  results.scrollIntoView({ block: "start" });
  // Notes come first, and may fill the screen.
  results.querySelector("article.denied")?.scrollIntoView({ block: "nearest" });
  results.focus({ preventScroll: true });
}

/**
 * For a new text, whose results must not open where the user left those of the old one.
 * @returns {void}
 */
export function rewindResults() {
  wayBack = null;
  visitedCard = null;
  byId("results").scrollTo(0, 0);
}

/**
 * Lets the way back lead to a card that was made anew, if the user left from it.
 * @param {Folds} card
 * @param {HTMLElement} made
 * @returns {void}
 */
export function keepWayBack(card, made) {
  if (card === visitedCard) wayBack = made.querySelector("button");
}

/**
 * @param {Editor} editor
 * @param {Folds | null} card The one that the button is on, if it outlasts an edit.
 * @returns {Reveal}
 */
export function revealIn(editor, card = null) {
  return (position, pressed) => {
    wayBack = pressed;
    visitedCard = card;
    editor.reveal(position);
  };
}

/**
 * For a place that may be on either side of a plan.
 * @param {Workspace} workspace
 * @param {Folds | null} card
 * @returns {Reveal}
 */
export function revealOnItsSide({ before, manifests }, card = null) {
  return (position, pressed) => revealIn(position.file === "before" ? before : manifests, card)(position, pressed);
}

/**
 * @param {string} why With the punctuation before it.
 * @returns {View}
 */
function nothingChecked(why) {
  return { summary: [element("span.unreadable", `Nothing was checked${why}`)], basis: "", cards: [], marks: [] };
}

/**
 * @param {View} view
 * @param {Workspace} workspace
 * @returns {void}
 */
function show({ summary, basis, cards, marks, marksBefore = [] }, workspace) {
  workspace.manifests.mark(marks);
  workspace.before.mark(marksBefore);
  byId("summary").replaceChildren(...summary);
  byId("basis").textContent = basis;
  byId("objects").replaceChildren(...cards);
}
