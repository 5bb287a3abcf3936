// A CodeMirror editor for YAML, with its Undo, Redo and Clear buttons.

import * as commands from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import * as views from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { byId } from "./dom.js";
import { hangingIndent } from "./hanging-indent.js";
import { language } from "./language.js";

/** @import { EditorName, Position } from "./types.js" */
/** @typedef {Position & { severity: "error" | "warning" | "info", message: string }} Mark */

const { EditorView } = views;
const SAVED_FIELDS = { history: commands.historyField };
/** They look like indentation, and YAML reads them as part of a key. */
const SPACES_THAT_ARE_TEXT = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/;

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: [tags.labelName, tags.typeName, tags.meta], color: "var(--violet)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { overflow: "hidden" },
  ".cm-scroller": { flexGrow: "1", font: "var(--code)" },
  ".cm-content": { caretColor: "var(--text) !important" },
  ".cm-content:focus-visible": { outline: "none !important" },
  ".cm-line": { paddingLeft: "calc(6px + var(--hang))", textIndent: "calc(-1 * var(--hang))" },
  ".cm-placeholder": { color: "var(--quiet)", marginRight: "-2ch", textIndent: "0" },
  ".cm-gutters, .cm-panels, .cm-tooltip": { background: "var(--shade)", color: "var(--quiet)", border: "none" },
  ".cm-tooltip": { maxWidth: "min(36rem, 90vw)", color: "var(--text)", border: "1px solid var(--line)" },
  ".cm-button, .cm-textfield": { background: "var(--card)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "var(--active-line, transparent)" },
});

export class Editor {
  /**
   * Takes the place of the textarea that the page shows while it loads.
   * @param {EditorName} name
   * @param {unknown} saved What `toJSON` gave before a reload, if anything.
   * @param {(update: views.ViewUpdate) => void} onChange
   */
  constructor(name, saved, onChange) {
    this.frame = byId(name);
    const textarea = /** @type {HTMLTextAreaElement} */ (this.frame.querySelector("textarea"));
    const extensions = [
      views.lineNumbers(),
      lintGutter(),
      views.highlightActiveLine(),
      views.highlightActiveLineGutter(),
      views.highlightSpecialChars({ addSpecialChars: SPACES_THAT_ARE_TEXT }),
      views.placeholder(textarea.placeholder),
      // No step is forgotten, so a step keeps its depth.
      commands.history({ minDepth: Infinity }),
      views.keymap.of([...commands.defaultKeymap, ...commands.historyKeymap, ...searchKeymap]),
      language,
      syntaxHighlighting(colours),
      theme,
      EditorView.lineWrapping,
      hangingIndent,
      EditorView.contentAttributes.of({ "aria-label": textarea.ariaLabel ?? name }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.frame.classList.remove("revealed");
        this.#enableButtons();
        onChange(update);
      }),
    ];
    const state = saved
      ? EditorState.fromJSON(saved, { extensions }, SAVED_FIELDS)
      : EditorState.create({ extensions });
    this.view = new EditorView({ state });
    const hadFocus = document.activeElement === textarea;
    textarea.replaceWith(this.view.dom);
    if (hadFocus) this.view.focus();

    this.#button("undo").addEventListener("click", () => this.undo());
    this.#button("redo").addEventListener("click", () => commands.redo(this.view));
    this.#button("clear").addEventListener("click", () => {
      this.replace("");
      this.view.focus();
    });
    this.#enableButtons();
  }

  /** @returns {string} */
  get text() {
    return this.view.state.doc.toString();
  }

  /** @returns {number} How many steps can be undone. */
  get depth() {
    return commands.undoDepth(this.view.state);
  }

  /** @returns {unknown} The text, the cursor and the undo history. */
  toJSON() {
    return this.view.state.toJSON(SAVED_FIELDS);
  }

  /** @returns {void} */
  undo() {
    commands.undo(this.view);
  }

  /**
   * Replaces the whole text, as one step that can be undone, even if it is the same.
   * @param {string} text
   * @returns {void}
   */
  replace(text) {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: commands.isolateHistory.of("full"),
    });
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /**
   * Brings a position on screen, and puts the cursor there.
   * @param {Position} position
   * @returns {void}
   */
  reveal(position) {
    const { from } = this.#range(position);
    this.frame.classList.add("revealed");
    // CodeMirror does not scroll while it is itself off screen.
    this.frame.scrollIntoView({ block: "center" });
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    // On a touch screen, focus would raise a keyboard over the line.
    if (!matchMedia("(pointer: coarse)").matches) this.view.focus();
  }

  /**
   * Underlines findings, and flags them in the gutter.
   * @param {Mark[]} marks
   * @returns {void}
   */
  mark(marks) {
    const placed = marks.filter(({ line }) => line !== null);
    const diagnostics = placed.map((mark) => ({
      ...this.#range(mark),
      severity: mark.severity,
      message: mark.message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  /**
   * @param {Position} position
   * @returns {{ from: number, to: number }} From the position to the end of its line.
   */
  #range({ line, column }) {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line ?? 1, doc.lines));
    return { from: Math.min(from + (column ?? 1) - 1, to), to };
  }

  /**
   * @param {"undo" | "redo" | "clear"} action
   * @returns {HTMLButtonElement}
   */
  #button(action) {
    return /** @type {HTMLButtonElement} */ (this.frame.querySelector(`[data-action=${action}]`));
  }

  /** @returns {void} */
  #enableButtons() {
    const { state } = this.view;
    this.#button("undo").disabled = this.depth === 0;
    this.#button("redo").disabled = commands.redoDepth(state) === 0;
    this.#button("clear").disabled = state.doc.length === 0;
  }
}
