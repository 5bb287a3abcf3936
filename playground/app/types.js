// What passes between the page and the WebAssembly module. Documents and findings are the linter's own.

/** @typedef {"check" | "plan" | "why"} Mode */
/** @typedef {"manifests" | "settings" | "before"} EditorName */
/** @typedef {{ manifests: string, settings: string, before?: string }} Texts Without `before`, that editor is left alone. */
/** @typedef {Texts & { name: string }} NamedTexts */
/** @typedef {Texts & { mode: Mode, before: string, namespace: string, user: string, groups: string[] }} Input */
/** @typedef {{ example: NamedTexts | null, settings: string, ownSettings: string | null }} Setup What goes with the manifests. */
/** @typedef {{ line: number | null, column: number | null, file?: string }} Position `file` names an editor. */
/** @typedef {"denied" | "unreadable" | "warned" | "fixed" | "accepted" | "notJudged"} Verdict */

/**
 * @typedef {object} FindingFields
 * @property {"deny" | "warn" | "fix"} level
 * @property {string} rule
 * @property {string} path
 * @property {string} problem
 * @property {string} remedy
 * @property {unknown} [newValue] What a fix writes; null if it removes the field.
 * @property {boolean} [onPods] The fix is made to a workload's Pods, and not to the workload.
 * @property {string} [excuse] Why a denial became a warning.
 * @property {string} [changedBy] The override that changed the finding.
 * @property {Position & { kind: string, name: string }} [related] A second place that the finding rests on.
 * @property {(Position & { name: string })[]} [breaks] The Clusters that this change to their class breaks.
 */
/** @typedef {Position & FindingFields} Finding */

/**
 * @typedef {object} ObjectFields
 * @property {Verdict} verdict
 * @property {string} kind
 * @property {string} namespace
 * @property {string} name
 * @property {string} [reason] Why it was not judged.
 * @property {string[]} notes What the verdict could not take into account.
 * @property {Finding[]} findings
 * @property {string} [fixed] The object as YAML, with its fixes.
 * @property {string} [unfixed] The same without them.
 * @property {string} [fixedManifest] The same with those fixes that a manifest may hold.
 */
/** @typedef {Position & ObjectFields} CheckedObject */

/** @typedef {Position & { message: string }} Message */
/** @typedef {{ objects: CheckedObject[], notes: Message[] }} Verdicts */

/**
 * @template Answer
 * @typedef {{ settingsError: Message } | { settingsNotes: Message[], answer: Answer }} Report
 */

/**
 * @typedef {object} Rule
 * @property {string} id
 * @property {string} summary Markdown.
 * @property {string} explanation Markdown.
 * @property {string} kinds
 * @property {string} defaultAction
 * @property {boolean} isForManifestsOnly
 */

/** @typedef {{ rules: Rule[] } | { report: Report<unknown> } | { failure: string }} WorkerMessage */

export {};
