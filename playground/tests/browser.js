// Serves the built page, and drives it in Chromium at a phone's size and a desktop's.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

/** @import { Locator, Page } from "playwright-core" */
/** @typedef {"Manifests" | "Settings" | "Before"} EditorLabel */

const SCREENS = {
  phone: { viewport: { width: 390, height: 720 }, isMobile: true, hasTouch: true },
  desktop: { viewport: { width: 1280, height: 800 } },
};
// `make playground-site` builds it, and the page that it serves.
const SERVER = "../target/debug/examples/site";
// Far more than any step takes, so that a busy machine fails no test.
const PATIENCE_MS = 120_000;

/** @type {import("node:child_process").ChildProcess} */
let server;
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {string} */
export let address;

/**
 * The headless shell comes first. The whole browser draws its toolbar for each test, which takes a third of the time.
 * @returns {string}
 */
function findChromium() {
  const find = "command -v chromium-headless-shell || command -v chromium";
  try {
    return process.env.CHROMIUM || execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
  } catch {
    throw new Error("Install chromium-headless-shell or chromium, or set CHROMIUM to a Chrome or Chromium program.");
  }
}

before(async () => {
  const executablePath = findChromium();
  server = spawn(SERVER, ["serve", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [said] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
  assert.match(String(said), /http:\/\/127\.0\.0\.1:/, "the server should start on loopback");
  address = said.split(" ").at(-1);
  browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
});

after(async () => {
  await browser?.close();
  server?.kill();
});

/**
 * Runs a test once on each screen, in a new browser profile, starting from the loaded page.
 * @param {string} name
 * @param {(user: User) => Promise<void>} body
 * @param {{ startsLoaded?: boolean }} [options]
 * @returns {void}
 */
export function onEachScreen(name, body, { startsLoaded = true } = {}) {
  for (const [screen, device] of Object.entries(SCREENS)) {
    test(`${name} (${screen})`, async () => {
      const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
      context.setDefaultTimeout(PATIENCE_MS);
      try {
        const user = new User(await context.newPage(), screen);
        if (startsLoaded) await user.open();
        await body(user);
        assert.deepEqual(user.errors, []);
        assert.deepEqual(
          user.requests.filter((url) => !url.startsWith(address)),
          [],
        );
      } finally {
        await context.close();
      }
    });
  }
}

/** Does what a person would, and waits for the page to answer. */
export class User {
  /** @type {string[]} */
  errors = [];
  /** @type {string[]} */
  requests = [];

  /**
   * @param {Page} page
   * @param {string} screen
   */
  constructor(page, screen) {
    this.page = page;
    this.screen = screen;
    page.context().on("request", (request) => this.requests.push(request.url()));
    page.on("pageerror", (error) => this.errors.push(error.stack ?? String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /** @returns {Promise<void>} */
  async open() {
    await this.page.goto(address);
    await this.editor("Manifests").getByText("apiVersion").first().waitFor();
    await this.settled();
  }

  /** @returns {Promise<void>} */
  async settled() {
    await this.page.locator("#results[aria-busy=false]").waitFor();
  }

  /**
   * @param {EditorLabel} label
   * @returns {Locator}
   */
  editor(label) {
    return this.page.getByRole("textbox", { name: label, exact: true });
  }

  /**
   * Pastes over all the text, through the real clipboard. It does not wait, as the page may be loading.
   * @param {EditorLabel} label
   * @param {string} text
   * @returns {Promise<void>}
   */
  async startPaste(label, text) {
    await this.editor(label).focus();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /**
   * @param {EditorLabel} label
   * @param {string} text
   * @returns {Promise<void>}
   */
  async paste(label, text) {
    await this.startPaste(label, text);
    await this.settled();
  }

  /**
   * Types at the end of the text.
   * @param {EditorLabel} label
   * @param {string} text
   * @returns {Promise<void>}
   */
  async append(label, text) {
    await this.editor(label).press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
    await this.settled();
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async pick(name) {
    await this.page.getByLabel("Example").focus();
    await this.page.getByLabel("Example").selectOption(name);
    await this.settled();
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).first().click();
    await this.settled();
  }

  /**
   * @param {string} label
   * @param {string} text
   * @returns {Promise<void>}
   */
  async fill(label, text) {
    await this.page.getByLabel(label).fill(text);
    await this.settled();
  }

  /**
   * @param {EditorLabel} label
   * @returns {Promise<string>} The editor's text, which must be short enough to be drawn whole.
   */
  async read(label) {
    await this.editor(label).scrollIntoViewIfNeeded();
    if (await this.editor(label).locator(".cm-placeholder").count()) return "";
    return (await this.editor(label).locator(".cm-line").allTextContents()).join("\n");
  }

  /** @returns {Promise<string>} The summary, which must be on screen without scrolling to it. */
  async summary() {
    await assertOnScreen(this.page.getByRole("status"));
    return (await this.page.getByRole("status").innerText()).replaceAll("\u00a0", " ");
  }

  /** @returns {Promise<string[]>} Each card's heading. */
  verdicts() {
    return this.page.getByRole("article").getByRole("heading").allInnerTexts();
  }

  /**
   * Scrolls to some words, and checks that they can then be seen.
   * @param {string | RegExp} words
   * @returns {Promise<void>}
   */
  async sees(words) {
    const found = this.page.locator("#results, #notice, #unsaved").getByText(words).filter({ visible: true }).first();
    await found.evaluate((it) => it.scrollIntoView({ block: "center" }));
    await assertOnScreen(found);
  }

  /** @returns {Promise<{ name: string, manifests: string, settings: string }[]>} */
  async examples() {
    const examples = await (await fetch(`${address}examples.json`)).json();
    assert.ok(examples.length > 0);
    return examples;
  }

  /**
   * @param {string} name
   * @returns {Promise<void>}
   */
  async screenshot(name) {
    await this.page.screenshot({ path: `../target/playground-${this.screen}-${name}.png` });
  }
}

/**
 * Playwright's "visible" only means that an element has a box. This asks that the element be what is drawn at both
 * ends of that box: inside the window and every scrolling parent, and under nothing else.
 * @param {Locator} locator
 * @returns {Promise<void>}
 */
export async function assertOnScreen(locator) {
  const isOnScreen = await locator.evaluate(async (element) => {
    // The editor scrolls in the next frame, and may correct itself in the one after.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const boxes = [...element.getClientRects()];
    const [first, last] = [boxes[0], boxes.at(-1)];
    const isDrawnAt = (/** @type {number} */ x, /** @type {number} */ y) =>
      element.contains(document.elementFromPoint(x, y));
    return isDrawnAt(first.left + 4, first.top + 4) && isDrawnAt(last.right - 4, last.bottom - 4);
  });
  assert.ok(isOnScreen, `not on screen: ${await locator.textContent()}`);
}
