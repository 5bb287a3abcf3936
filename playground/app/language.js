// YAML for the editor's colours, at any depth of nesting.

import { yamlLanguage } from "@codemirror/lang-yaml";
import { NodeType, Tree } from "@lezer/common";
import { styleTags } from "@lezer/highlight";

/** @import { Input, PartialParse } from "@lezer/common" */

// The highlighter recurses, and stays off once it has run out of stack. `!` keeps it out of what lies this deep.
const TOO_DEEP = ["FlowSequence", "FlowMapping", "BlockSequence", "BlockMapping"].map(
  (collection) => `${"*/".repeat(200)}${collection}!`,
);

/**
 * The parser recurses too, and how far depends on where its time runs out. If it fails, the text stays plain.
 * @param {PartialParse} parse
 * @param {Input} input
 * @returns {PartialParse}
 */
function orPlainText(parse, input) {
  return {
    advance() {
      try {
        return parse.advance();
      } catch {
        // Browsers differ in what they throw when the stack is full.
        return new Tree(NodeType.none, [], [], parse.stoppedAt ?? input.length);
      }
    },
    stopAt: (position) => parse.stopAt(position),
    get parsedPos() {
      return parse.parsedPos;
    },
    get stoppedAt() {
      return parse.stoppedAt;
    },
  };
}

export const language = yamlLanguage.configure({
  wrap: orPlainText,
  props: [styleTags({ [TOO_DEEP.join(" ")]: [] })],
});
