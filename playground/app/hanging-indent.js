// Sets the rest of a wrapped line deeper than its start. In YAML it would otherwise look like a key of its own.

import { Decoration, EditorView } from "@codemirror/view";

/** Leaves room for the text on a phone. */
const DEEPEST_HANG = 18;

/**
 * @param {string} line
 * @returns {string} A style that sets `--hang`.
 */
export function hangStyle(line) {
  return `--hang: ${Math.min(line.search(/[^ ]|$/) + 2, DEEPEST_HANG)}ch`;
}

export const hangingIndent = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const decorations = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    decorations.push(Decoration.line({ attributes: { style: hangStyle(text) } }).range(from));
  }
  return Decoration.set(decorations);
});
