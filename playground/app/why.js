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
/** @typedef {Judged & { coming?: number }} Group */
/** @typedef {Judged & Position & { kind: string, namespace: string, count: number, node?: string, groups: Group[] }} Pods */
/** @typedef {Judged & { group: string | null, used: number | null, busy?: boolean }} ClusterNode */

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
const MAX_NAMES = 5;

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
  const unmanaged = nodes.filter(isUnmanaged);
  const busy = nodes.filter((node) => node.busy && !isUnmanaged(node));
  const folded = new Set([...unmanaged, ...busy]);
  const sorted = ORDER.flatMap((verdict) => nodes.filter((node) => node.verdict === verdict && !folded.has(node)));
  const [shownPods, shownNodes] = [pods.slice(0, MAX_CARDS), sorted.slice(0, MAX_CARDS)];
  const unlisted = pods.length + sorted.length - shownPods.length - shownNodes.length;
  return {
    summary: nothingChecked
      ? [element("span.unreadable", `Nothing was checked: ${nothingChecked}.`)]
      : [...tally("Workloads", pods), ...tally("Nodes", nodes)],
    basis: nothingChecked ? "" : assumptions.join(" "),
    cards: [
      ...errors.map((error) => messageCard("unreadable", "Unreadable", error, reveal)),
      ...shownPods.map((it) => podCard(it, reveal)),
      ...shownNodes.map((it) => nodeCard(it, reveal)),
      ...foldedNodes(busy, "Busy"),
      ...foldedNodes(unmanaged, "Managed by no autoscaler"),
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
 * @param {ClusterNode} node
 * @returns {boolean}
 */
function isUnmanaged({ verdict, reasons }) {
  return verdict === "stays" && reasons.some(({ code }) => code === "not-autoscaled");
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
 * @returns {Group[]} The groups that are shown unfolded: those that would grow, or else those with the right labels.
 */
function nearest({ verdict, node, groups }) {
  if (node) return [];
  const isNear = (/** @type {Judged} */ group) =>
    verdict === "fits" ? group.verdict === "fits" : group.reasons.every(({ code, label }) => code === "unknown" || label === undefined);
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
  const groupItem = (/** @type {Group} */ group) => {
    const own = group.reasons.filter(({ message }) => !reasons.some((shared) => shared.message === message));
    const growth = group.coming ? ` has ${counted(group.coming, "machine")} on the way.` : " would grow for it.";
    const title = element("p", element("strong", group.name), group.verdict === "fits" && growth);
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
 * @param {ClusterNode[]} nodes Those that need nothing done.
 * @param {string} cause
 * @returns {HTMLElement[]} One line, unless there are none.
 */
function foldedNodes(nodes, cause) {
  const names = nodes.slice(0, MAX_NAMES).map(({ name }) => name);
  const more = nodes.length > MAX_NAMES ? ", and more" : "";
  return nodes.length > 0 ? [element("p", `${cause}: ${counted(nodes.length, "Node")} (${names.join(", ")}${more})`)] : [];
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
  return element("div", heading, remedy !== "" && element("p.note", remedy));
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
