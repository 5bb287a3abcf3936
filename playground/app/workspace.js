// The user's input, and how examples come and go without costing any of it.

import { undoDepth } from "@codemirror/commands";
import { button, byId } from "./dom.js";
import { Editor } from "./editor.js";
import { rewindResults } from "./results.js";
import * as storage from "./storage.js";
import { Switches } from "./switches.js";

/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Input, Mode, NamedTexts, Setup, Texts } from "./types.js" */

export class Workspace {
  /** @type {NamedTexts[]} */
  examples = [];
  /** @type {NamedTexts[]} The user's texts that something else took the place of. */
  drafts = [];
  /** @type {NamedTexts | null} The example that the manifests came from, until the user replaces most of them. */
  example = null;
  /** @type {string | null} The user's own settings, for as long as an example's stand in for them. */
  #ownSettings = null;
  /** @type {Switches<Setup>} */
  #switches;
  /** True while this class, and not the user, is writing to an editor. */
  #isWriting = false;
  #fields = [...byId("request").querySelectorAll("input")];
  #modes = [...byId("modes").querySelectorAll("input")];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const saved = storage.load();
    this.#switches = new Switches(saved?.switches ?? []);
    const early = { manifests: storage.earlyText("manifests"), settings: storage.earlyText("settings") };
    this.manifests = new Editor("manifests", saved?.manifests, (update) => this.#manifestsChanged(update));
    this.settings = new Editor("settings", saved?.settings, (update) => this.#settingsChanged(update));
    /** The base of a plan. */
    this.before = new Editor("before", saved?.before, (update) => {
      if (replacesMostText(update) || bringsObject(update)) rewindResults();
      onChange();
    });
    if (saved) {
      for (const radio of this.#modes) radio.checked = radio.value === (saved.mode ?? "check");
      this.drafts = saved.drafts;
      this.example = saved.example;
      this.#ownSettings = saved.ownSettings;
      for (const field of this.#fields) field.value ||= saved.request[field.name];
    }
    if (early.manifests || early.settings) {
      const settings = early.settings || (this.#ownSettings ?? this.settings.text);
      this.openOwn({ manifests: early.manifests || this.manifests.text, settings });
    }
    byId("request").addEventListener("input", onChange);
    byId("modes").addEventListener("change", onChange);
  }

  /** @returns {Mode} */
  get mode() {
    return /** @type {Mode} */ (this.#modes.find((radio) => radio.checked)?.value);
  }

  /** @returns {Input} */
  get input() {
    const [namespace, user, groups] = this.#fields.map((field) => field.value.trim());
    const groupNames = groups.split(",").map((group) => group.trim());
    return { ...this.#texts, mode: this.mode, namespace, user, groups: groupNames.filter(Boolean) };
  }

  /** @returns {boolean} */
  get usesExampleSettings() {
    return this.#ownSettings !== null && this.settings.text !== "";
  }

  /** @returns {NamedTexts | undefined} The example or draft that the editors hold, unedited. */
  get shown() {
    return this.#findShown(this.example ? [this.example] : this.drafts);
  }

  /** @returns {boolean} False if the browser could not store it. */
  save() {
    return storage.save({
      manifests: this.manifests.toJSON(),
      settings: this.settings.toJSON(),
      before: this.before.toJSON(),
      mode: this.mode,
      request: Object.fromEntries(this.#fields.map(({ name, value }) => [name, value])),
      drafts: this.drafts,
      example: this.example,
      ownSettings: this.#ownSettings,
      switches: this.#switches.toJSON(),
    });
  }

  /**
   * Opens the first example for a visitor who has not begun: one who has clicked into an editor is about to paste.
   * In a plan an empty side has a meaning, so only Check gets it.
   * @param {NamedTexts[]} examples
   * @returns {void}
   */
  setExamples(examples) {
    this.examples = examples;
    const editors = [this.manifests, this.settings, this.before];
    const hasBegun = editors.some((editor) => editor.view.hasFocus || editor.text !== "" || editor.depth > 0);
    if (!hasBegun && this.mode === "check") this.openExample(examples[0]);
  }

  /**
   * @param {NamedTexts} example
   * @returns {void}
   */
  openExample(example) {
    const ownSettings = this.#ownSettings ?? this.settings.text;
    this.#open(example, { example, settings: example.settings, ownSettings });
  }

  /**
   * @param {Texts} texts
   * @returns {void}
   */
  openOwn(texts) {
    this.#open(texts, { example: null, settings: texts.settings, ownSettings: null });
  }

  /**
   * @param {Texts} texts
   * @param {Setup} setup
   * @returns {void}
   */
  #open({ manifests, before = this.before.text }, setup) {
    const changesBefore = before !== this.before.text;
    this.#setTextAside(changesBefore);
    if (changesBefore) this.before.replace(before);
    const { depth } = this.manifests;
    this.#write(this.manifests, manifests);
    // One empty text for another makes no step.
    if (this.manifests.depth > depth) this.#switchTo(setup);
    else this.#apply(setup);
  }

  /** @returns {Required<Texts>} */
  get #texts() {
    return { manifests: this.manifests.text, settings: this.settings.text, before: this.before.text };
  }

  /**
   * @param {NamedTexts[]} candidates
   * @returns {NamedTexts | undefined} The one that the editors hold.
   */
  #findShown(candidates) {
    const { manifests, settings, before } = this.#texts;
    return candidates.find(
      (it) => it.manifests === manifests && it.settings === settings && (it.before ?? before) === before,
    );
  }

  /**
   * @param {boolean} changesBefore Whether the base of a plan is about to be replaced too.
   * @returns {void}
   */
  #setTextAside(changesBefore) {
    showNotice();
    const texts = this.#texts;
    const isEmpty = texts.manifests === "" && texts.settings === "";
    const isExample = this.example && this.shown;
    const losesBefore = changesBefore && texts.before !== "";
    if ((isEmpty || isExample) && !losesBefore) return;
    const draft = this.#findShown(this.drafts) ?? { ...texts, name: draftName(this.drafts.length + 1, texts) };
    if (!this.drafts.includes(draft)) this.drafts.push(draft);
    showNotice(
      `What you had is kept in the Example list, as “${draft.name}”.`,
      button("Bring it back", () => this.openOwn(draft)),
    );
  }

  /**
   * Makes a change of setup part of the manifests' latest step, so that Undo takes back both.
   * @param {Setup} after
   * @returns {void}
   */
  #switchTo(after) {
    const before = { example: this.example, settings: this.settings.text, ownSettings: this.#ownSettings };
    this.#switches.add({ depth: this.manifests.depth, before, after });
    this.#apply(after);
  }

  /**
   * @param {Setup} setup
   * @returns {void}
   */
  #apply({ example, settings, ownSettings }) {
    this.example = example;
    this.#ownSettings = ownSettings;
    if (settings !== this.settings.text) this.#write(this.settings, settings);
    this.#onChange();
  }

  /**
   * The example's settings stay, unless they took the place of the user's own.
   * @returns {void}
   */
  #leaveExample() {
    const [own, shown] = [this.#ownSettings, this.settings.text];
    const use = (/** @type {string} */ label, /** @type {string} */ text) =>
      button(label, () => this.settings.replace(text));
    showNotice();
    if (own) {
      this.#switchTo({ example: null, settings: own, ownSettings: null });
      if (own !== shown) showNotice("Your own settings apply again.", shown && use("Use the example’s", shown));
    } else {
      this.#switchTo({ example: null, settings: shown, ownSettings: own });
      if (this.usesExampleSettings) showNotice("The example’s settings still apply.", use("Use the defaults", ""));
    }
  }

  /**
   * @param {{ left: Setup, reached: Setup }} step One that Undo or Redo has just crossed.
   * @returns {void}
   */
  #follow({ left, reached }) {
    showNotice();
    const { text } = this.settings;
    if (text === left.settings) return this.#apply(reached);
    // Settings that were typed since then were no part of that step.
    this.#apply({ example: reached.example, settings: text, ownSettings: null });
    if (reached.settings === "" || reached.settings === text) return;
    const back = button("Use the earlier ones", () => this.settings.replace(reached.settings));
    showNotice("The settings stay as you last typed them.", back);
  }

  /**
   * @param {ViewUpdate} update
   * @returns {void}
   */
  #manifestsChanged(update) {
    const isNewText = replacesMostText(update);
    if (isNewText || bringsObject(update)) rewindResults();
    const depthBefore = undoDepth(update.startState);
    if (update.transactions.some((it) => it.isUserEvent("undo") || it.isUserEvent("redo"))) {
      const step = this.#switches.crossed(depthBefore, this.manifests.depth);
      if (step) this.#follow(step);
    } else {
      this.#switches.dropPast(depthBefore);
      if (this.example && isNewText && !this.#isWriting) this.#leaveExample();
    }
    this.#onChange();
  }

  /**
   * @param {ViewUpdate} update
   * @returns {void}
   */
  #settingsChanged(update) {
    if (replacesMostText(update) || update.startState.doc.length === 0) rewindResults();
    if (this.#isWriting) return;
    // Settings that the user has touched are the user's, whatever they began as.
    this.#ownSettings = null;
    showNotice();
    this.#onChange();
  }

  /**
   * @param {Editor} editor
   * @param {string} text
   * @returns {void}
   */
  #write(editor, text) {
    this.#isWriting = true;
    editor.replace(text);
    this.#isWriting = false;
  }
}

/**
 * @param {...(Node | string)} content None takes the notice away.
 * @returns {void}
 */
function showNotice(...content) {
  byId("notice").replaceChildren(...content);
}

/**
 * @param {number} number
 * @param {Texts} texts
 * @returns {string}
 */
function draftName(number, { manifests, before = "" }) {
  const firstName = (manifests || before).match(/\bname"?: *"?([\w.-]{1,40})/)?.[1];
  return `Your text ${number}${firstName ? `: ${firstName}` : ""}`;
}

/**
 * @param {ViewUpdate} update
 * @returns {boolean}
 */
function replacesMostText({ changes, startState }) {
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  return removed > startState.doc.length / 2;
}

/**
 * Tells a paste of another object from one that mends a value.
 * @param {ViewUpdate} update
 * @returns {boolean}
 */
function bringsObject({ changes }) {
  let inserted = "";
  changes.iterChanges((_fromA, _toA, _fromB, _toB, text) => (inserted += text.toString()));
  return /\bapiVersion\b/.test(inserted) && /\bmetadata\b/.test(inserted);
}
