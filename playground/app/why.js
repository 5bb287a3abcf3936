// The answer to "why does a pod get no Node, and why does a Node stay?".

import { lineButton, messageCard } from "./cards.js";
import { button, counted, element } from "./dom.js";
import { revealIn } from "./results.js";

/** @import { Reveal } from "./cards.js" */
/** @import { Mark } from "./editor.js" */
/** @import { View } from "./results.js" */
/** @import { Input, Message, Position } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @typedef {"blocked" | "fits" | "stays" | "free" | "unknown"} Outcome */
/** @typedef {Partial<Position> & { code: string, message: string, remedy: string, label?: string }} Reason */
/** @typedef {{ name: string, verdict: Outcome, reasons: Reason[] }} Judged */
/** @typedef {Judged & Position & { kind: string, namespace: string, count: number, node?: string, groups: Judged[] }} Pods */
/** @typedef {Judged & { group: string | null, used: number | null }} ClusterNode */

/**
 * @typedef {object} Why The linter's report. It has no answer if some of the input cannot be read.
 * @property {Message[]} errors
 * @property {Message[]} [notes]
 * @property {string} [nothingChecked]
 * @property {Pods[]} [pods]
 * @property {ClusterNode[]} [nodes]
 * @property {string[]} [assumptions]
 */

/** The command has no such limit. */
const MAX_CARDS = 200;
const MAX_GROUPS = 5;

/** @type {Record<Outcome, { word: string, tone: string }>} In the order in which Nodes are listed. */
const OUTCOMES = {
  blocked: { word: "Blocked", tone: "denied" },
  stays: { word: "Stays", tone: "warned" },
  unknown: { word: "Unknown", tone: "notJudged" },
  fits: { word: "Fits", tone: "accepted" },
  free: { word: "Free", tone: "accepted" },
};
const ORDER = /** @type {Outcome[]} */ (Object.keys(OUTCOMES));

/**
 * @param {Why} why
 * @param {Input} input
 * @param {Workspace} workspace
 * @returns {View}
 */
export function whyView(why, input, workspace) {
  const { errors, notes = [], nothingChecked, pods = [], nodes = [], assumptions = [] } = why;
  const reveal = revealIn(workspace.manifests);
  const sorted = ORDER.flatMap((verdict) => nodes.filter((node) => node.verdict === verdict));
  const [shownPods, shownNodes] = [pods.slice(0, MAX_CARDS), sorted.slice(0, MAX_CARDS)];
  const unlisted = pods.length + nodes.length - shownPods.length - shownNodes.length;
  return {
    summary: nothingChecked
      ? [element("span.unreadable", `Nothing was checked: ${nothingChecked}.`)]
      : [...tally("Workloads", pods), ...tally("Nodes", nodes)],
    basis: nothingChecked ? "" : assumptions.join(" "),
    cards: [
      ...errors.map((error) => messageCard("unreadable", "Unreadable", error, reveal)),
      ...shownPods.map((it) => podCard(it, reveal)),
      ...shownNodes.map((it) => nodeCard(it, reveal)),
      ...(unlisted > 0 ? [element("p", `${unlisted.toLocaleString("en")} more are not listed. The command lists all.`)] : []),
      ...notes.map((note) => messageCard("notJudged", "Note", note, reveal)),
      ...(nothingChecked || input.manifests.trim() === "" ? [invitation(workspace)] : []),
    ],
    marks: [
      ...errors.map((error) => /** @type {Mark} */ ({ ...error, severity: "error" })),
      ...shownPods.filter(({ verdict }) => verdict === "blocked").flatMap((it) => marks([it, ...nearest(it)], "error")),
      ...marks(shownNodes, "warning"),
    ],
  };
}

/**
 * @param {string} title
 * @param {Judged[]} all
 * @returns {(Node | string)[]}
 */
function tally(title, all) {
  const counts = ORDER.flatMap((verdict) => {
    const count = all.filter((it) => it.verdict === verdict).length;
    const text = `${count.toLocaleString("en")}\u00a0${count === 1 ? verdict : verdict.replace(/s$/, "")}`;
    return count > 0 ? [", ", element(`span.${OUTCOMES[verdict].tone}`, text)] : [];
  });
  return all.length > 0 ? [`${title}: `, ...counts.slice(1), ". "] : [];
}

/**
 * @param {Pods} pods
 * @returns {Judged[]} The groups that are shown unfolded: those that would grow, or else those with the right labels.
 */
function nearest({ verdict, node, groups }) {
  if (node) return [];
  const isNear = (/** @type {Judged} */ group) =>
    verdict === "fits" ? group.verdict === "fits" : group.reasons.every(({ code }) => code !== "label");
  const near = groups.filter(isNear).slice(0, MAX_GROUPS);
  return near.length > 0 ? near : groups.slice(0, 1);
}

/**
 * @param {Pods} pods
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
function podCard(pods, reveal) {
  const { verdict, kind, namespace, name, count, node, reasons, groups } = pods;
  const groupItem = (/** @type {Judged} */ group) => {
    const own = group.reasons.filter(({ message }) => !reasons.some((shared) => shared.message === message));
    const title = element("p", element("strong", group.name), group.verdict === "fits" && " would grow for it.");
    return (own.length > 0 || group.verdict === "fits") && element("div.finding", title, ...own.map((it) => reasonItem(it, reveal)));
  };
  const near = nearest(pods);
  const rest = groups.filter((group) => !near.includes(group));
  const fold = element("details", element("summary", counted(rest.length, near.length > 0 ? "other group" : "group")));
  fold.addEventListener("toggle", () => fold.append(element("div", ...rest.map(groupItem))), { once: true });
  return element(
    `article.${OUTCOMES[verdict].tone}`,
    element("div.heading", title(verdict, `${kind} ${name}`, `in ${namespace}, ${counted(count, "pod")}`), lineButton(pods, reveal)),
    node && element("p", `The Node ${node} has room.`),
    ...reasons.map((reason) => reasonItem(reason, reveal)),
    ...near.map(groupItem),
    rest.length > 0 && fold,
  );
}

/**
 * @param {ClusterNode} node
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
function nodeCard({ verdict, name, group, used, reasons }, reveal) {
  const details = [group && `of ${group}`, used !== null && `${used}% used`].filter(Boolean).join(", ");
  const items = reasons.map((reason) => reasonItem(reason, reveal));
  return element(`article.${OUTCOMES[verdict].tone}`, title(verdict, `Node ${name}`, details), ...items);
}

/**
 * @param {Outcome} verdict
 * @param {string} name
 * @param {string} details
 * @returns {HTMLElement}
 */
function title(verdict, name, details) {
  return element("h3", element("span.verdict", OUTCOMES[verdict].word), ` ${name} `, element("span.quiet", details));
}

/**
 * @param {Reason} reason
 * @param {Reveal} reveal
 * @returns {HTMLElement}
 */
function reasonItem({ code, message, remedy, line = null, column = null }, reveal) {
  const heading = element("div.heading", element("p", element("code", code), ` ${message}`), lineButton({ line, column }, reveal));
  return element("div", heading, element("p.note", remedy));
}

/**
 * @param {Judged[]} all
 * @param {Mark["severity"]} severity
 * @returns {Mark[]}
 */
function marks(all, severity) {
  const placed = all.flatMap(({ reasons }) => reasons).filter(({ line }) => line);
  return placed.map(({ line = null, column = null, message }) => ({ line, column, severity, message }));
}

/**
 * @param {Workspace} workspace
 * @returns {HTMLElement}
 */
function invitation(workspace) {
  const words = element("span", "Paste node groups with workloads, or with what kubectl get pods,nodes -A -o yaml prints.");
  const example = button("Try an example", async () => {
    try {
      const manifests = await (await fetch("why.json")).json();
      workspace.openOwn({ manifests, settings: workspace.usesExampleSettings ? "" : workspace.settings.text });
    } catch {
      words.textContent = "The example could not be loaded.";
    }
  });
  return element("p.heading", words, example);
}
