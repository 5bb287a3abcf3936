import init, { check } from "./playground.js";

/**
 * @typedef {{ file: string, line: number | null }} Place
 * @typedef {Place & { message: string }} InputError
 * @typedef {Place & { level: "deny" | "warn" | "fix", rule: string, kind: string, name: string, path: string,
 *   problem: string, remedy: string, newValue?: unknown }} Finding
 * @typedef {{ checked: number, findings: Finding[], errors: InputError[] }} Report
 * @typedef {{ name: string, manifests: string, settings: string }} Example
 */

const LEVELS = { deny: "Denied", warn: "Warning", fix: "Changed", error: "Unreadable" };
const MOST_SHOWN = 200;
const LONGEST_LINE = 300;
const TYPING_PAUSE_MS = 120;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(file: string) => HTMLTextAreaElement} */
const editor = (file) => /** @type {HTMLTextAreaElement} */ (byId(file));

/**
 * Strings become text nodes, so pasted text is never taken for markup.
 * @param {string} tag
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {HTMLTextAreaElement} area
 * @param {number} line
 * @returns {void}
 */
function selectLine(area, line) {
  const lines = area.value.split("\n");
  const end = lines.slice(0, line).join("\n").length;
  area.focus();
  area.setSelectionRange(end - (lines[line - 1] ?? "").length, end);
  area.scrollTop = (area.scrollHeight * (line - 1)) / lines.length - area.clientHeight / 2;
}

/**
 * @param {keyof typeof LEVELS} level
 * @param {string} title
 * @param {Place} place
 * @param {string[]} paragraphs
 * @returns {HTMLElement}
 */
function listItem(level, title, { file, line }, paragraphs) {
  const item = element("li", element("strong", `${LEVELS[level]}: `), title);
  item.className = level;
  if (line !== null) {
    const jump = element("button", `Line ${line}`);
    jump.addEventListener("click", () => selectLine(editor(file), line));
    const source = editor(file).value.split("\n", line).at(-1) ?? "";
    item.append(jump, element("pre", source.trim().slice(0, LONGEST_LINE)));
  }
  item.append(...paragraphs.map((text) => element("p", text)));
  return item;
}

/**
 * @param {Finding} finding
 * @returns {HTMLElement}
 */
function findingItem(finding) {
  const { level, newValue } = finding;
  const change = newValue === null ? "The policy removes it." : `The policy sets it to ${JSON.stringify(newValue)}.`;
  const problem = `${finding.kind} ${finding.name}, ${finding.path}: ${finding.problem}`;
  return listItem(level, finding.rule, finding, [problem, level === "fix" ? change : finding.remedy]);
}

/**
 * @param {Report} report
 * @returns {string}
 */
function summary({ checked, findings, errors }) {
  if (errors.length > 0) return "The input could not be checked in full.";
  /** @type {(count: number, noun: string) => string} */
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  /** @type {(level: string, noun: string) => string} */
  const atLevel = (level, noun) => counted(findings.filter((finding) => finding.level === level).length, noun);
  const counts = [atLevel("deny", "denial"), atLevel("warn", "warning"), atLevel("fix", "change")].join(", ");
  const cut = findings.length > MOST_SHOWN ? ` The first ${MOST_SHOWN} are shown.` : "";
  return `Checked ${counted(checked, "object")}: ${counts}.${cut}`;
}

/** @returns {void} */
function render() {
  /** @type {Report} */
  const report = JSON.parse(check(editor("manifests").value, editor("settings").value));
  byId("summary").textContent = summary(report);
  byId("findings").replaceChildren(
    ...report.errors.map((error) => listItem("error", error.file, error, [error.message])),
    ...report.findings.slice(0, MOST_SHOWN).map(findingItem),
  );
}

/** @returns {Promise<void>} */
async function start() {
  /** @type {[Example[], unknown]} */
  const [examples] = await Promise.all([fetch("examples.json").then((response) => response.json()), init()]);
  const picker = /** @type {HTMLSelectElement} */ (byId("example"));
  picker.append(...examples.map(({ name }) => element("option", name)));
  const showExample = () => {
    editor("manifests").value = examples[picker.selectedIndex].manifests;
    editor("settings").value = examples[picker.selectedIndex].settings;
    render();
  };
  picker.addEventListener("change", showExample);

  let pending = 0;
  for (const file of ["manifests", "settings"]) {
    editor(file).addEventListener("input", () => {
      clearTimeout(pending);
      pending = setTimeout(render, TYPING_PAUSE_MS);
    });
  }
  showExample();
}

start().catch((error) => {
  byId("summary").textContent = `The policy could not be loaded: ${error}`;
});
