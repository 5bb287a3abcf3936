// Examples come and go, and cost the user neither their own settings nor the example's.

import assert from "node:assert/strict";
import { onEachScreen } from "./browser.js";
import { group, soundGroup } from "./manifests.js";

/** @import { User } from "./browser.js" */

const LARGE = group("large", 1, 500);
const OF_THE_EXAMPLE = "limits:\n  maxNodes: 50\n";
const MINE = "limits: {maxNodes: 7}";

/**
 * @param {User} user
 * @returns {Promise<string[]>}
 */
async function bothTexts(user) {
  return [await user.read("Manifests"), await user.read("Settings")];
}

onEachScreen("every example, with its settings, shows the rule that it names", async (user) => {
  for (const { name, manifests } of await user.examples()) {
    await user.pick(name);
    const [, rule] = manifests.match(/^# ([a-z-]+):/);
    await user.sees(new RegExp(`^${rule}$`));
  }
});

onEachScreen("an example's settings outlast typing, a paste into it, a paste over it and Clear", async (user) => {
  await user.pick("limits-ceiling");
  await user.append("Manifests", "# a note\n");
  await user.page.evaluate((text) => navigator.clipboard.writeText(text), `---\n${LARGE}`);
  await user.page.keyboard.press("ControlOrMeta+v");
  await user.settled();
  assert.equal(await user.summary(), "2 denied.");
  assert.equal(await user.page.locator("#notice").innerText(), "");

  await user.paste("Manifests", LARGE);
  assert.equal(await user.summary(), "1 denied.");
  await user.sees("with the example’s settings");
  await user.sees("The example’s settings still apply.");
  await user.screenshot("pasted-over");
  await user.press("Use the defaults");
  assert.match(await user.summary(), /^1 accepted/);

  await user.pick("limits-ceiling");
  await user.page.reload();
  await user.settled();
  await user.press("Clear manifests");
  assert.equal(await user.read("Settings"), OF_THE_EXAMPLE);
});

onEachScreen("the user's own settings return with their own manifests, and Undo takes back both", async (user) => {
  await user.paste("Settings", MINE);
  await user.pick("karpenter-label");
  await user.pick("limits-ceiling");
  const example = await bothTexts(user);
  await user.paste("Manifests", LARGE);
  assert.deepEqual(await bothTexts(user), [LARGE, MINE]);
  await user.sees("with your settings");
  await user.sees("Your own settings apply again.");

  await user.press("Undo in manifests");
  assert.deepEqual(await bothTexts(user), example);
  await user.press("Redo in manifests");
  assert.deepEqual(await bothTexts(user), [LARGE, MINE]);
});

onEachScreen("Undo and Redo go through every pick with the settings of that time, after a reload too", async (user) => {
  const states = [];
  await user.pick("limits-ceiling");
  await user.append("Manifests", "# edited");
  states.push(await bothTexts(user));
  await user.pick("karpenter-label");
  await user.append("Settings", "lookups: true");
  states.push(await bothTexts(user));
  // This pick changes the settings alone.
  await user.pick("karpenter-label");
  states.push(await bothTexts(user));
  await user.pick("invalid-limits");
  states.push(await bothTexts(user));

  await user.page.reload();
  await user.settled();
  for (const state of [states[2], states[1]]) {
    await user.press("Undo in manifests");
    assert.deepEqual(await bothTexts(user), state);
  }
  for (const state of [states[2], states[3]]) {
    await user.press("Redo in manifests");
    assert.deepEqual(await bothTexts(user), state);
  }
});

onEachScreen("Undo after a pick returns to an edited example with its settings", async (user) => {
  await user.pick("limits-ceiling");
  await user.append("Manifests", "# edited");
  const edited = await bothTexts(user);
  await user.pick("invalid-limits");
  await user.page.keyboard.press("ControlOrMeta+z");
  await user.settled();
  assert.deepEqual(await bothTexts(user), edited);
  await user.sees("with the example’s settings");

  // This edit has the depth that the pick had, and its Undo and Redo must leave the settings alone.
  await user.append("Manifests", " again");
  await user.press("Undo in manifests");
  await user.press("Redo in manifests");
  assert.equal(await user.read("Settings"), OF_THE_EXAMPLE);
});

onEachScreen("settings typed after a pick outlast its Undo, and the earlier ones are offered", async (user) => {
  await user.paste("Manifests", soundGroup("mine"));
  await user.paste("Settings", MINE);
  await user.pick("limits-ceiling");
  await user.append("Settings", "lookups: true");
  await user.press("Undo in manifests");
  assert.deepEqual(await bothTexts(user), [soundGroup("mine"), `${OF_THE_EXAMPLE}lookups: true`]);
  await user.press("Use the earlier ones");
  assert.equal(await user.read("Settings"), MINE);
  await user.press("Undo in settings");
  assert.equal(await user.read("Settings"), `${OF_THE_EXAMPLE}lookups: true`);
});
