// Which settings are in force, and for whom.

import assert from "node:assert/strict";
import { assertOnScreen, onEachScreen } from "./browser.js";
import { group } from "./manifests.js";

/** @import { User } from "./browser.js" */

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

onEachScreen("bad settings, and a misspelled spec.settings, are reported in place of a verdict", async (user) => {
  await user.paste("Manifests", LARGE);
  await user.paste("Settings", policyWith("settings"));
  assert.equal(await user.summary(), "1 denied.");
  const other = policyWith("settings").replace("node-autoscaling", "other").replace("50", "9");
  for (const [settings, words] of [
    ["lookup: true", 'did you mean "lookups"?'],
    [`${policyWith("settings")}---\n${other}`, "keep only one of node-autoscaling, other"],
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

/**
 * Presses the results' Line buttons that belong to the settings.
 * @param {User} user
 * @returns {Promise<string[]>} The lines that they lead to.
 */
async function linesInSettings(user) {
  const lines = [];
  const card = user.page.getByRole("article").filter({ has: user.page.getByRole("heading", { name: /settings/i }) });
  for (const button of await card.getByRole("button").all()) {
    await button.click();
    const line = user.editor("Settings").locator(".cm-activeLine");
    await assertOnScreen(line);
    lines.push((await line.textContent()).trim());
  }
  return lines;
}

onEachScreen("an error in the settings leads to its own line", async (user) => {
  const overrides = "overrides:\n  - match: {namespaces: [a]}\n    enforce: false\n  - match: {namespaces: [b]}\n";
  for (const [settings, line] of [
    ["mutate: true\nlookup: true", "lookup: true"],
    ["mutate: true\nlimits:\n  minNodes: 1\n  maxNodes: many", "maxNodes: many"],
    ["rules:\n  limits-zero: warn\n  limits-cieling: warn", "limits-cieling: warn"],
    [`${overrides}    limits:\n      maxNodes: -1`, "maxNodes: -1"],
    [`${overrides}    enforce: false\noverrides: []`, "overrides: []"],
    [policyWith("settings").replace("50", "many"), "limits: {maxNodes: many}"],
  ]) {
    await user.paste("Settings", settings);
    assert.equal(await user.summary(), "Nothing was checked: the settings are not valid.");
    assert.deepEqual(await linesInSettings(user), [line]);
    assert.equal(await user.page.locator("#settings .cm-lint-marker-error").count(), 1);
  }
});

onEachScreen("a slip in pasting the settings is named, at its line", async (user) => {
  for (const [name, settings, words, line] of [
    ["space", "limits:\n  maxNodes:\u00a050", "This line has a no-break space (U+00A0)", 2],
    ["dot", "mutate: true\nlimits.maxNodes: 50", "write limits: {maxNodes: ...}", 2],
    ["manifest", LARGE, 'This is a manifest of the kind "MachineDeployment"', 2],
    ["documents", "mutate: true\n---\nlookups: true", "Remove the --- between them", 3],
  ]) {
    await user.paste("Settings", settings);
    assert.equal(await user.summary(), "Nothing was checked: the settings are not valid.");
    await user.sees(words);
    await user.sees(`Line ${line}`);
    await user.screenshot(`settings-${name}`);
  }
});

onEachScreen("settings that cannot mean what was intended are warned of, and still apply", async (user) => {
  await user.paste("Manifests", LARGE);
  await user.paste(
    "Settings",
    `limits: {maxNodes: 50}
overrides:
  - match: {namespaces: [team]}
    limits: {maxNodes: 3}
  - match: {clusters: [prod]}
    limits: {minNodes: 5}
  - match: {namespaces: [Team]}
    enforce: false`,
  );
  assert.equal(await user.summary(), "1 denied. 2 warnings about the settings.");
  await user.sees(/overrides\[0\].*overrides\[1\]|overrides\[1\].*overrides\[0\]/);
  await user.sees('"Team"');
  await user.screenshot("settings-warnings");
  assert.deepEqual(await linesInSettings(user), ["limits: {minNodes: 5}", "- match: {namespaces: [Team]}"]);

  await user.press("Clear manifests");
  assert.equal(await user.summary(), "Nothing was checked. 2 warnings about the settings.");
  await user.press("Clear settings");
  assert.equal(await user.summary(), "Nothing was checked.");
  assert.equal(await user.page.locator("#settings .cm-lint-marker").count(), 0);
});

onEachScreen("the chart's values serve as settings, and enforce at any stage", async (user) => {
  await user.paste("Manifests", LARGE);
  await user.paste("Settings", "stage: monitor\nsettings:\n  limits: {maxNodes: 50}");
  assert.equal(await user.summary(), "1 denied.");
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
