// Each rule's explanation, as the policy gives it.

import MarkdownIt from "markdown-it";
import { byId, element } from "./dom.js";

/** @import { Rule } from "./types.js" */

const markdown = new MarkdownIt({ html: false });

/** @type {Map<string, Rule>} */
let rulesById = new Map();

/**
 * @param {Rule[]} rules
 * @returns {void}
 */
export function setRules(rules) {
  rulesById = new Map(rules.map((rule) => [rule.id, rule]));
  const list = byId("all-rules");
  list.replaceChildren(element("summary", `All ${rules.length} rules`), ...rules.map(({ id }) => explainRule(id, id)));
  list.hidden = false;
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} [isOpen]
 * @returns {HTMLDetailsElement} A fold that is filled when it first opens, since there may be thousands.
 */
export function explainRule(id, label, isOpen = false) {
  const fold = /** @type {HTMLDetailsElement} */ (element("details", element("summary", label)));
  const rule = rulesById.get(id);
  fold.open = isOpen;
  // `toggle` comes later, and by then the results would have lost their height and their scroll position.
  if (rule && isOpen) fold.append(explanation(rule));
  else if (rule) fold.addEventListener("toggle", () => fold.append(explanation(rule)), { once: true });
  return fold;
}

/**
 * @param {Rule} rule
 * @returns {HTMLElement}
 */
function explanation(rule) {
  const body = element("div.explanation");
  // This is the policy's own text. Nothing that the user wrote comes this way.
  body.innerHTML = markdown.render(
    `**${rule.summary}**\n\n${rule.explanation}\n\nJudges ${rule.kinds}. Default action: \`${rule.defaultAction}\`.` +
      (rule.isForManifestsOnly ? " This rule judges manifests only; it does not run in a cluster." : ""),
  );
  for (const link of body.querySelectorAll("a")) {
    // The manual's other pages are not served beside this one.
    if (link.getAttribute("href")?.startsWith("https://")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    else link.replaceWith(...link.childNodes);
  }
  return body;
}
