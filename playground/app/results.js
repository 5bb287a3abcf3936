// Shows a report: the summary, a card per object, and marks in the editors.

import { errorCard, objectCard, VERDICTS } from "./cards.js";
import { button, byId, counted, element } from "./dom.js";

/** @import { Reveal } from "./cards.js" */
/** @import { Editor, Mark } from "./editor.js" */
/** @import { CheckedObject, Input, Report, Verdict } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/** How many objects are listed at a time. Those that are denied or unreadable are always listed. */
const PAGE_SIZE = 200;
const SEVERITIES = /** @type {const} */ ({ deny: "error", warn: "warning", fix: "info" });
const ORDER = /** @type {Verdict[]} */ (Object.keys(VERDICTS));

/** @type {HTMLElement | null} */
let lastLineButton = null;

/**
 * @param {Report} report
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {void}
 */
export function showReport({ settingsError, objects }, input, workspace) {
  workspace.manifests.mark(objects.flatMap(marksOf));
  workspace.settings.mark(settingsError ? [{ ...settingsError, severity: "error" }] : []);
  if (settingsError) {
    const card = errorCard("Invalid settings", settingsError, revealIn(workspace.settings));
    return show([element("span.unreadable", "Nothing was checked: the settings are not valid.")], "", card);
  }
  if (objects.length === 0) {
    return show(["Nothing was checked."], "There is no object in the manifests. Paste some, or pick an example.");
  }
  const sorted = ORDER.flatMap((verdict) => objects.filter((object) => object.verdict === verdict));
  const refused = objects.filter(({ verdict }) => verdict === "denied" || verdict === "unreadable");
  const list = cards(sorted, refused.length + PAGE_SIZE, revealIn(workspace.manifests));
  show(summary(objects), basis(input, workspace.usesExampleSettings), list);
}

/**
 * @param {string} message
 * @param {Workspace} workspace
 * @returns {void}
 */
export function showFailure(message, workspace) {
  workspace.manifests.mark([]);
  workspace.settings.mark([]);
  show([element("span.unreadable", `Nothing was checked. ${message}`)], "An edit makes the page try again.");
}

/**
 * Goes back to the finding whose line the user went to see, or else to the first.
 * @returns {void}
 */
export function scrollToResults() {
  const target = lastLineButton?.isConnected ? lastLineButton : byId("results");
  target.scrollIntoView({ block: target === lastLineButton ? "center" : "start" });
  target.focus({ preventScroll: true });
}

/**
 * @param {(Node | string)[]} summaryParts
 * @param {string} basisText
 * @param {...Node} list
 * @returns {void}
 */
function show(summaryParts, basisText, ...list) {
  byId("summary").replaceChildren(...summaryParts);
  byId("basis").textContent = basisText;
  byId("objects").replaceChildren(...list);
}

/**
 * @param {CheckedObject[]} objects
 * @param {number} count How many to list before a button for more.
 * @param {Reveal} reveal
 * @returns {DocumentFragment}
 */
function cards(objects, count, reveal) {
  const list = new DocumentFragment();
  for (const object of objects.slice(0, count)) list.append(objectCard(object, reveal));
  const rest = objects.slice(count);
  if (rest.length > 0) {
    const more = button("Show more", () => row.replaceWith(cards(rest, PAGE_SIZE, reveal)));
    const row = element("p.heading", `Not listed yet: ${counted(rest.length, "object")}, none of them denied.`, more);
    list.append(row);
  }
  return list;
}

/**
 * @param {CheckedObject[]} objects
 * @returns {(Node | string)[]}
 */
function summary(objects) {
  const counts = ORDER.flatMap((verdict) => {
    const count = objects.filter((object) => object.verdict === verdict).length;
    const text = `${count.toLocaleString("en")}\u00a0${VERDICTS[verdict].toLowerCase()}`;
    return count > 0 ? [", ", element(`span.${verdict}`, text)] : [];
  });
  const isAnyChecked = objects.some(({ verdict }) => verdict !== "unreadable" && verdict !== "notJudged");
  const inPart = objects.filter(({ verdict, notes }) => verdict !== "denied" && notes.length > 0).length;
  const caveat = inPart > 0 ? ` ${counted(inPart, "object")} checked only in part.` : "";
  return [isAnyChecked ? "" : "Nothing was checked: ", ...counts.slice(1), `.${caveat}`];
}

/**
 * @param {Input} input
 * @param {boolean} usesExampleSettings
 * @returns {string}
 */
function basis({ settings, user, groups }, usesExampleSettings) {
  const whose = settings.trim() === "" ? "the default" : usesExampleSettings ? "the example’s" : "your";
  const writer = [user && `as ${user}`, groups.length > 0 && `as a member of ${groups.join(", ")}`].filter(Boolean);
  return `${[`Each object is judged as new, with ${whose} settings`, ...writer].join(", ")}.`;
}

/**
 * @param {CheckedObject} object
 * @returns {Mark[]}
 */
function marksOf({ verdict, line, column, reason = "", findings }) {
  if (verdict === "unreadable") return [{ line, column, severity: "error", message: reason }];
  return findings.map((it) => ({ ...it, severity: SEVERITIES[it.level], message: `${it.rule}: ${it.problem}` }));
}

/**
 * @param {Editor} editor
 * @returns {Reveal}
 */
function revealIn(editor) {
  return (position, pressed) => {
    lastLineButton = pressed;
    editor.reveal(position);
  };
}
