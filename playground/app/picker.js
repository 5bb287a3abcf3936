// The list of examples, and of the user's texts that were set aside.

import { byId, element } from "./dom.js";

/** @import { NamedTexts } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

const picker = /** @type {HTMLSelectElement} */ (byId("example"));

/**
 * @param {Workspace} workspace
 * @returns {void}
 */
export function connectPicker(workspace) {
  picker.addEventListener("change", () => {
    const example = workspace.examples.find(({ name }) => name === picker.value);
    const draft = workspace.drafts.find(({ name }) => name === picker.value);
    if (example) workspace.openExample(example);
    if (draft) workspace.openOwn(draft);
    showPicker(workspace);
  });
  // After a pick the focus is still here, and this is the key that people reach for.
  picker.addEventListener("keydown", (event) => {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    workspace.manifests.undo();
  });
}

/**
 * @param {Workspace} workspace
 * @returns {void}
 */
export function showPicker({ examples, drafts, example, shown }) {
  const unlisted = shown ? [] : [new Option(example ? `${example.name}, edited` : "None: your own text", "")];
  const wanted = element("select", ...unlisted, group("Set aside", drafts), group("Examples", examples));
  // Replacing the options would close the list under the user's hand.
  if (wanted.textContent !== picker.textContent) picker.replaceChildren(...wanted.children);
  const value = shown?.name ?? "";
  if (picker.value !== value) picker.value = value;
}

/**
 * @param {string} label
 * @param {NamedTexts[]} items
 * @returns {HTMLElement | false}
 */
function group(label, items) {
  const options = items.map(({ name }) => new Option(name));
  return items.length > 0 && Object.assign(element("optgroup", ...options), { label });
}
