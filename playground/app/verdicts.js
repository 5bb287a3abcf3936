// The answer to "would the policy accept these?": a summary, a card per object, and marks in the editor.

import { messageCard, objectCard, VERDICTS } from "./cards.js";
import { counted, element } from "./dom.js";
import { FoldsByCard } from "./folds.js";
import { Pages } from "./pages.js";
import { keepWayBack, revealIn, revealOnItsSide } from "./results.js";

/** @import { Mark } from "./editor.js" */
/** @import { Folds } from "./folds.js" */
/** @import { View } from "./results.js" */
/** @import { CheckedObject, Input, Verdict, Verdicts } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */
/** @typedef {{ object: CheckedObject, folds: Folds }} Listed */

const SEVERITIES = /** @type {const} */ ({ deny: "error", warn: "warning", fix: "info" });
const ORDER = /** @type {Verdict[]} */ (Object.keys(VERDICTS));

// These two outlast an edit.
const foldsByCard = new FoldsByCard();
const pages = new Pages((count) => `Not listed yet: ${counted(count, "object")}, none of them denied.`);

/**
 * @param {Verdicts} verdicts
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {View}
 */
export function verdictsView({ objects, notes }, input, workspace) {
  if (objects.length === 0) {
    const basis = "There is no object in the manifests. Paste some, or pick an example.";
    return { summary: ["Nothing was checked."], basis, cards: [], marks: [] };
  }
  const listed = withFolds(objects);
  const sorted = ORDER.flatMap((verdict) => listed.filter(({ object }) => object.verdict === verdict));
  // These sort first, and are always listed.
  const refused = objects.filter(({ verdict }) => verdict === "denied" || verdict === "unreadable").length;
  const cardOf = (/** @type {Listed} */ item) => card(item, workspace);
  const noteCards = notes.map((note) => messageCard("notJudged", "Note", note, revealIn(workspace.manifests)));
  return {
    summary: summary(objects),
    basis: basis(input, workspace.usesExampleSettings),
    cards: [...noteCards, ...sorted.slice(0, refused).map(cardOf), pages.list(sorted.slice(refused), cardOf)],
    marks: objects.flatMap(marksOf),
  };
}

/**
 * @param {CheckedObject[]} objects
 * @returns {Listed[]} Each with what the user has opened on its card.
 */
export function withFolds(objects) {
  const folds = foldsByCard.follow(objects.map(({ kind, namespace, name }) => `${kind} ${namespace} ${name}`));
  return objects.map((object, place) => ({ object, folds: folds[place] }));
}

/**
 * @param {Listed} listed
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
export function card({ object, folds }, workspace) {
  const made = objectCard(object, folds, revealOnItsSide(workspace, folds));
  keepWayBack(folds, made);
  return made;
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
export function marksOf({ verdict, line, column, reason = "", findings }) {
  if (verdict === "unreadable") return [{ line, column, severity: "error", message: reason }];
  return findings.map((it) => ({ ...it, severity: SEVERITIES[it.level], message: `${it.rule}: ${it.problem}` }));
}
