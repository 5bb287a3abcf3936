// The answer to "would the policy accept these?": a summary, a card per object, and marks in the editor.

import { messageCard, objectCard, VERDICTS } from "./cards.js";
import { button, counted, element } from "./dom.js";
import { FoldsByCard } from "./folds.js";
import { keepWayBack, revealIn } from "./results.js";

/** @import { Mark } from "./editor.js" */
/** @import { Folds } from "./folds.js" */
/** @import { View } from "./results.js" */
/** @import { CheckedObject, Input, Verdict, Verdicts } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */
/** @typedef {{ object: CheckedObject, folds: Folds }} Listed */

/** How many objects are listed at a time. Those that are denied or unreadable are always listed. */
const PAGE_SIZE = 200;
const SEVERITIES = /** @type {const} */ ({ deny: "error", warn: "warning", fix: "info" });
const ORDER = /** @type {Verdict[]} */ (Object.keys(VERDICTS));

// These two outlast an edit.
const foldsByCard = new FoldsByCard();
let pagesShown = 1;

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
  const folds = foldsByCard.follow(objects.map(({ kind, namespace, name }) => `${kind} ${namespace} ${name}`));
  const listed = objects.map((object, place) => ({ object, folds: folds[place] }));
  const sorted = ORDER.flatMap((verdict) => listed.filter(({ object }) => object.verdict === verdict));
  const refused = objects.filter(({ verdict }) => verdict === "denied" || verdict === "unreadable");
  const noteCards = notes.map((note) => messageCard("notJudged", "Note", note, revealIn(workspace.manifests)));
  return {
    summary: summary(objects),
    basis: basis(input, workspace.usesExampleSettings),
    cards: [...noteCards, cards(sorted, refused.length + pagesShown * PAGE_SIZE, workspace)],
    marks: objects.flatMap(marksOf),
  };
}

/**
 * @param {Listed[]} listed
 * @param {number} count How many to list before a button for more.
 * @param {Workspace} workspace
 * @returns {DocumentFragment}
 */
function cards(listed, count, workspace) {
  const list = new DocumentFragment();
  for (const item of listed.slice(0, count)) list.append(card(item, workspace));
  const rest = listed.slice(count);
  if (rest.length > 0) {
    const more = button("Show more", () => {
      pagesShown++;
      row.replaceWith(cards(rest, PAGE_SIZE, workspace));
    });
    const row = element("p.heading", `Not listed yet: ${counted(rest.length, "object")}, none of them denied.`, more);
    list.append(row);
  }
  return list;
}

/**
 * @param {Listed} listed
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
function card({ object, folds }, workspace) {
  const made = objectCard(object, folds, revealIn(workspace.manifests, folds));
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
function marksOf({ verdict, line, column, reason = "", findings }) {
  if (verdict === "unreadable") return [{ line, column, severity: "error", message: reason }];
  return findings.map((it) => ({ ...it, severity: SEVERITIES[it.level], message: `${it.rule}: ${it.problem}` }));
}
