// Which settings are in force, and for whom.

import assert from "node:assert/strict";
import { onEachScreen } from "./browser.js";
import { group } from "./manifests.js";

const LARGE = group("large", 1, 500);

/**
 * @param {string} key
 * @returns {string}
 */
const policyWith = (key) => `apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata: {name: node-autoscaling}
spec:
  ${key}:
    limits: {maxNodes: 50}
`;

onEachScreen("every example, with its settings, shows the rule that it names", async (user) => {
  for (const { name, manifests } of await user.examples()) {
    await user.pick(name);
    const [, rule] = manifests.match(/^# ([a-z-]+):/);
    await user.sees(new RegExp(`^${rule}$`));
  }
});

onEachScreen("an example's settings outlast typing, but not a paste", async (user) => {
  await user.pick("limits-ceiling");
  await user.editor("Manifests").press("ControlOrMeta+End");
  await user.page.keyboard.type("# a note");
  await user.settled();
  assert.equal(await user.summary(), "1 denied.");
  await user.sees("with the example’s settings");

  await user.paste("Manifests", LARGE);
  assert.equal(await user.read("Settings"), "");
  assert.match(await user.summary(), /^1 accepted/);
  await user.sees("The example’s settings no longer apply.");
  await user.press("Use the example’s");
  assert.equal(await user.summary(), "1 denied.");
});

onEachScreen("an example's settings go when it is cleared, even after a reload, and return with Undo", async (user) => {
  await user.pick("limits-ceiling");
  await user.page.reload();
  await user.settled();
  await user.press("Clear manifests");
  assert.equal(await user.read("Settings"), "");
  await user.press("Undo in manifests");
  assert.match(await user.read("Settings"), /maxNodes: 50/);
});

onEachScreen("the user's own settings outlast a paste and an example", async (user) => {
  await user.pick("limits-ceiling");
  await user.paste("Settings", "limits: {maxNodes: 7}");
  await user.paste("Manifests", LARGE);
  await user.pick("karpenter-label");
  await user.paste("Manifests", LARGE);
  assert.equal(await user.read("Settings"), "limits: {maxNodes: 7}");
  assert.equal(await user.summary(), "1 denied.");
  await user.sees("with your settings");
});

onEachScreen("bad settings, and a misspelled spec.settings, are reported in place of a verdict", async (user) => {
  await user.paste("Manifests", LARGE);
  await user.paste("Settings", policyWith("settings"));
  assert.equal(await user.summary(), "1 denied.");
  for (const [settings, words] of [
    ["lookup: true", 'did you mean "lookups"?'],
    [`${policyWith("settings")}---\nmutate: false`, "keep only one of node-autoscaling"],
    [policyWith("setings"), '"setings" is not read here'],
  ]) {
    await user.paste("Settings", settings);
    assert.equal(await user.summary(), "Nothing was checked: the settings are not valid.");
    await user.sees(words);
  }
  await user.press("Line 5");
  assert.equal(await user.editor("Settings").locator(".cm-activeLine").textContent(), "  setings:");
  await user.screenshot("bad-settings");
});

onEachScreen("the namespace, the user and the groups choose overrides, which findings name", async (user) => {
  await user.paste("Manifests", LARGE);
  await user.paste(
    "Settings",
    `limits: {maxNodes: 50}
exempt: {users: [ada]}
overrides:
  - {match: {namespaces: [ml-*]}, reason: Training jobs need room, limits: {maxNodes: 200}}
  - {match: {userGroups: [platform]}, rules: {limits-ceiling: warn}}`,
  );
  assert.deepEqual(await user.verdicts(), ["Denied MachineDeployment large in default"]);
  assert.equal(await user.page.getByText("Changed by").count(), 0);

  await user.fill("Default namespace", "ml-vision");
  assert.deepEqual(await user.verdicts(), ["Denied MachineDeployment large in ml-vision"]);
  await user.sees(/Changed by .*Training jobs need room/);
  await user.screenshot("override");

  await user.fill("Default namespace", "web");
  await user.fill("Groups", "developers, platform");
  assert.equal(await user.summary(), "1 accepted with warnings.");
  await user.sees(/Changed by overrides\[1\]/);

  await user.fill("Groups", "");
  assert.equal(await user.summary(), "1 denied.");
  await user.fill("User", "ada");
  assert.equal(await user.summary(), "1 accepted with warnings.");
  await user.sees(/Not denied: .*exempt/);
});

onEachScreen("a service account is in the groups that the API server gives it", async (user) => {
  await user.paste("Manifests", LARGE);
  await user.paste("Settings", "limits: {maxNodes: 50}\nexempt: {groups: ['system:serviceaccounts:flux']}");
  assert.equal(await user.summary(), "1 denied.");
  await user.fill("User", "system:serviceaccount:flux:applier");
  assert.equal(await user.summary(), "1 accepted with warnings.");
});
