// The user's input, and how examples come and go without costing any of it.

import { button, byId } from "./dom.js";
import { Editor } from "./editor.js";
import * as storage from "./storage.js";

/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { Input, NamedTexts, Texts } from "./types.js" */

export class Workspace {
  /** @type {NamedTexts[]} */
  examples = [];
  /** @type {NamedTexts[]} The user's texts that something else took the place of. */
  drafts = [];
  /** @type {NamedTexts | null} The example that the manifests came from, until the user pastes or starts afresh. */
  example = null;
  /** @type {string | null} The user's own settings, for as long as an example's stand in for them. */
  #ownSettings = null;
  /** True while this class, and not the user, is writing to an editor. */
  #isWriting = false;
  #fields = [...byId("request").querySelectorAll("input")];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const saved = storage.load();
    const early = { manifests: storage.earlyText("manifests"), settings: storage.earlyText("settings") };
    this.manifests = new Editor("manifests", saved?.manifests, (update) => this.#manifestsChanged(update));
    this.settings = new Editor("settings", saved?.settings, () => this.#settingsChanged());
    if (saved) {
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
  }

  /** @returns {Input} */
  get input() {
    const [namespace, user, groups] = this.#fields.map((field) => field.value.trim());
    const groupNames = groups.split(",").map((group) => group.trim());
    return { ...this.#texts, namespace, user, groups: groupNames.filter(Boolean) };
  }

  /** @returns {boolean} */
  get usesExampleSettings() {
    return this.#ownSettings !== null && this.settings.text !== "";
  }

  /** @returns {NamedTexts | undefined} The example or draft that the editors hold, unedited. */
  get shown() {
    const { manifests, settings } = this.#texts;
    const candidates = this.example ? [this.example] : this.drafts;
    return candidates.find((it) => it.manifests === manifests && it.settings === settings);
  }

  /** @returns {boolean} False if the browser could not store it. */
  save() {
    return storage.save({
      manifests: this.manifests.toJSON(),
      settings: this.settings.toJSON(),
      request: Object.fromEntries(this.#fields.map(({ name, value }) => [name, value])),
      drafts: this.drafts,
      example: this.example,
      ownSettings: this.#ownSettings,
    });
  }

  /**
   * Opens the first example for a visitor who has not begun: one who has clicked into an editor is about to paste.
   * @param {NamedTexts[]} examples
   * @returns {void}
   */
  setExamples(examples) {
    this.examples = examples;
    const hasBegun = [this.manifests, this.settings].some((editor) => editor.view.hasFocus || editor.text !== "");
    if (!hasBegun) this.openExample(examples[0]);
  }

  /**
   * @param {NamedTexts} example
   * @returns {void}
   */
  openExample(example) {
    this.#setTextAside();
    this.#write(this.manifests, example.manifests);
    this.#enter(example);
  }

  /**
   * @param {Texts} texts
   * @returns {void}
   */
  openOwn(texts) {
    this.#setTextAside();
    this.example = null;
    this.#ownSettings = null;
    this.#write(this.manifests, texts.manifests);
    this.#write(this.settings, texts.settings);
  }

  /** @returns {Texts} */
  get #texts() {
    return { manifests: this.manifests.text, settings: this.settings.text };
  }

  /** @returns {void} */
  #setTextAside() {
    showNotice();
    const texts = this.#texts;
    if (texts.manifests === "" && texts.settings === "") return;
    if (this.example && this.shown) return;
    const draft = this.shown ?? { ...texts, name: draftName(this.drafts.length + 1, texts) };
    if (!this.drafts.includes(draft)) this.drafts.push(draft);
    showNotice(
      `What you had is kept in the Example list, as “${draft.name}”.`,
      button("Bring it back", () => this.openOwn(draft)),
    );
  }

  /**
   * @param {NamedTexts} example
   * @returns {void}
   */
  #enter(example) {
    this.example = example;
    this.#ownSettings ??= this.settings.text;
    this.#write(this.settings, example.settings);
  }

  /** @returns {void} */
  #leaveExample() {
    const [own, borrowed] = [this.#ownSettings, this.settings.text];
    this.example = null;
    this.#ownSettings = null;
    showNotice();
    if (own === null || own === borrowed) return;
    this.#write(this.settings, own);
    if (borrowed === "") return showNotice("Your own settings apply again.");
    const keep = button("Use the example’s", () => this.settings.replace(borrowed));
    showNotice(`The example’s settings no longer apply. ${own ? "Yours" : "The defaults"} do.`, keep);
  }

  /**
   * @param {ViewUpdate} update
   * @returns {void}
   */
  #manifestsChanged(update) {
    const isNewText = replacesMostText(update);
    // Denials are listed first, so a new text's results must not open halfway down.
    if (isNewText) byId("results").scrollTo(0, 0);
    if (this.#isWriting) return;
    const text = hasEvent(update, "undo", "redo") ? this.manifests.text : null;
    const returnedTo = this.examples.find((example) => example.manifests === text);
    if (returnedTo) {
      if (returnedTo.name !== this.example?.name) {
        showNotice();
        this.#enter(returnedTo);
      }
    } else if (this.example && (hasEvent(update, "input.paste", "input.drop") || isNewText)) {
      this.#leaveExample();
    }
    this.#onChange();
  }

  /** @returns {void} */
  #settingsChanged() {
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
    this.#onChange();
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
function draftName(number, { manifests }) {
  const firstName = manifests.match(/\bname"?: *"?([\w.-]{1,40})/)?.[1];
  return `Your text ${number}${firstName ? `: ${firstName}` : ""}`;
}

/**
 * @param {ViewUpdate} update
 * @param {...string} events CodeMirror's names for what the user did.
 * @returns {boolean}
 */
function hasEvent({ transactions }, ...events) {
  return transactions.some((transaction) => events.some((event) => transaction.isUserEvent(event)));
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
