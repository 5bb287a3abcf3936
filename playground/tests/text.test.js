// What the user pasted is never lost, and never leaves the page.

import assert from "node:assert/strict";
import { address, onEachScreen } from "./browser.js";
import { group, joined, soundGroup } from "./manifests.js";

/** @import { User } from "./browser.js" */

const MINE = group("mine", 5, 3);
const MY_SETTINGS = "limits: {maxNodes: 7}";
const NOT_LOADED = { startsLoaded: false };

/**
 * @param {User} user
 * @returns {Promise<void>}
 */
async function pasteMine(user) {
  await user.paste("Manifests", MINE);
  await user.paste("Settings", MY_SETTINGS);
}

/**
 * @param {User} user
 * @returns {Promise<void>}
 */
async function assertMine(user) {
  await user.settled();
  assert.deepEqual([await user.read("Manifests"), await user.read("Settings")], [MINE, MY_SETTINGS]);
  assert.deepEqual(await user.verdicts(), ["Denied MachineDeployment mine in default"]);
}

/**
 * Holds back one of the page's files.
 * @param {User} user
 * @param {string} file
 * @returns {Promise<() => void>} Lets it through.
 */
async function holdBack(user, file) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await user.page.context().route(address + file, (route) => released.then(() => route.continue()));
  return release;
}

onEachScreen("a picked example gives the text back: by key, by button, and from the list", async (user) => {
  await pasteMine(user);
  await user.pick("limits-ceiling");
  await user.page.keyboard.press("ControlOrMeta+z");
  await assertMine(user);

  await user.pick("limits-ceiling");
  await user.sees("kept in the Example list");
  await user.screenshot("set-aside");
  await user.press("Bring it back");
  await assertMine(user);

  await user.pick("limits-ceiling");
  await user.paste("Manifests", soundGroup("other"));
  await user.pick("invalid-limits");
  await user.page.reload();
  await user.pick("Your text 2: other");
  assert.equal(await user.read("Manifests"), soundGroup("other"));
  await user.pick("Your text 1: mine");
  await assertMine(user);
});

onEachScreen("a reload or Back keeps the text, the fields and the undo history", async (user) => {
  await user.fill("User", "ada");
  await user.paste("Settings", MY_SETTINGS);
  await user.startPaste("Manifests", MINE);
  await user.page.reload();
  await assertMine(user);
  assert.equal(await user.page.getByLabel("User").inputValue(), "ada");

  // A page without an icon of its own would ask for a favicon, and log the 404 at any later time.
  await user.page.goto("about:blank");
  await user.page.goBack();
  await assertMine(user);

  await user.press("Clear manifests");
  await user.page.reload();
  await user.press("Undo in manifests");
  await assertMine(user);
});

for (const file of ["main.js", "examples.json", "playground_bg.wasm"]) {
  onEachScreen(
    `a paste while ${file} loads is kept and checked`,
    async (user) => {
      const release = await holdBack(user, file);
      await user.page.goto(address, { waitUntil: "commit" });
      await user.startPaste("Manifests", MINE);
      await user.startPaste("Settings", MY_SETTINGS);
      release();
      await user.page.getByRole("option", { name: "invalid-limits" }).waitFor({ state: "attached" });
      await assertMine(user);
    },
    NOT_LOADED,
  );
}

onEachScreen(
  "a paste survives a reload that comes before the editor",
  async (user) => {
    const release = await holdBack(user, "main.js");
    await user.page.goto(address, { waitUntil: "commit" });
    await user.startPaste("Manifests", MINE);
    await user.startPaste("Settings", MY_SETTINGS);
    await user.page.reload({ waitUntil: "commit" });
    release();
    await assertMine(user);
  },
  NOT_LOADED,
);

onEachScreen("a text too large to store says so, and a reload asks first", async (user) => {
  await user.page.getByLabel("User").click();
  await user.paste("Manifests", `${MINE}${`# ${"x".repeat(98)}\n`.repeat(60_000)}`);
  await user.sees("a reload would lose it");
  const asked = user.page.waitForEvent("dialog");
  await user.page.evaluate(() => setTimeout(() => location.reload()));
  const dialog = await asked;
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
  assert.deepEqual(await user.verdicts(), ["Denied MachineDeployment mine in default"]);
});

onEachScreen("markup stays text, and nothing is sent or put in the address", async (user) => {
  const requestsToLoad = user.requests.length;
  const markup = "<img src=x onerror=alert(1)>";
  await user.fill("User", markup);
  await user.paste("Settings", `overrides: [{match: {namespaces: ["*"]}, reason: "${markup}", enforce: false}]`);
  const ofUnknownKind = `{apiVersion: v1, kind: "${markup}"}\n`;
  await user.paste("Manifests", joined(group(markup, 1, "<b>1</b>"), ofUnknownKind, group(`${markup}2`, 2, 3)));
  await user.sees(`MachineDeployment ${markup}`);
  await user.sees(`as ${markup}`);
  await user.sees(/Changed by .*<img src=x/);
  await user.sees("<b>1</b>");
  assert.equal(await user.page.locator("img[src=x], b").count(), 0);
  assert.equal(user.requests.length, requestsToLoad);
  assert.equal(user.page.url(), address);
  assert.deepEqual(await user.page.context().storageState(), { cookies: [], origins: [] });
});
