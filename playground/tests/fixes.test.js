// What the page says of fixes, and the YAML that it offers.

import assert from "node:assert/strict";
import { assertOnScreen, onEachScreen } from "./browser.js";
import { group } from "./manifests.js";

/** @import { User } from "./browser.js" */

/**
 * @param {User} user
 * @returns {Promise<string[]>} Such as "Warning limits-incomplete".
 */
function findings(user) {
  return user.page.locator(".finding > .heading > span").allInnerTexts();
}

/**
 * @param {User} user
 * @returns {Promise<string>} What was copied.
 */
async function pasteTheCopyBack(user) {
  await user.press("Copy YAML");
  await user.sees("Copied");
  const copied = await user.page.evaluate(() => navigator.clipboard.readText());
  await user.paste("Manifests", copied);
  return copied;
}

onEachScreen("a fix shows the resulting YAML, with the change in sight", async (user) => {
  await user.pick("default-replicas");
  await user.sees("The policy sets it to 3.");
  assert.deepEqual(await user.page.getByRole("insertion").allTextContents(), ["  replicas: 3\n"]);
  if (user.screen === "desktop") await assertOnScreen(user.page.getByRole("insertion"));
  await user.sees(/^spec:\s*$/);
  await user.page.getByRole("button", { name: /^Show \d+ unchanged lines$/ }).click();
  await user.sees("version: v1.34.1");
});

onEachScreen("the YAML that is offered draws no warning when it is pasted back", async (user) => {
  // An autoscaled group's count stays the policy's to set.
  for (const [name, left] of [
    ["pod-protection", []],
    ["scale-from-zero", ["Change replicas-default"]],
  ]) {
    await user.pick(name);
    await user.sees("Resulting YAML");
    await user.screenshot(name);
    await pasteTheCopyBack(user);
    assert.deepEqual(await findings(user), left);
  }
  await user.paste("Settings", "replicas: {default: 2}");
  await user.paste("Manifests", group("no-limits", 0, 0).replace(/ {2}annotations:\n.*\n.*\n/, ""));
  assert.match(await pasteTheCopyBack(user), /replicas: 2/);
  assert.equal(await user.summary(), "1 accepted.");
});

onEachScreen("a template that was copied is accepted once it is filled in", async (user) => {
  const { manifests } = (await user.examples()).find(({ name }) => name === "scale-from-zero");
  const template = manifests.replace('"16"', '"${CPU}"').replace("v1.34.1", "${VERSION}");
  await user.paste("Manifests", template);
  const copied = await pasteTheCopyBack(user);
  assert.match(copied, /cpu: "\$\{CPU\}"\n[^]*version: \$\{VERSION\}\n/);
  await user.paste("Manifests", copied.replace("${CPU}", "16").replace("${VERSION}", "v1.34.1"));
  assert.deepEqual(await findings(user), ["Change replicas-default"]);
});

onEachScreen("the count of an autoscaled group is shown, and never offered for a manifest", async (user) => {
  await user.pick("default-replicas");
  await user.sees("Keep replicas: 3 out of your manifest");
  await user.screenshot("count-left-out");
  assert.doesNotMatch(await pasteTheCopyBack(user), /^ *replicas:/m);
  assert.deepEqual(await findings(user), ["Change replicas-default"]);

  const { manifests } = (await user.examples()).find(({ name }) => name === "scale-from-zero");
  const annotation = 'machinedeployment.cluster.x-k8s.io/default-replicas: "2"';
  await user.paste("Manifests", manifests.replace("annotations:\n", `annotations:\n    ${annotation}\n`));
  await user.sees("The copy leaves it out.");
  assert.match(await pasteTheCopyBack(user), /autoscaler\.kubernetes\.io\/taints/);
  assert.deepEqual(await findings(user), ["Change replicas-default"]);
});

onEachScreen("a selection across a fold has the folded lines, and not the fold's label", async (user) => {
  const copySelection = async () => {
    await user.page.locator(".result pre").evaluate((it) => getSelection().selectAllChildren(it));
    await user.page.keyboard.press("ControlOrMeta+c");
    return user.page.evaluate(() => navigator.clipboard.readText());
  };
  const whileFolded = await copySelection();
  await user.sees("Show ");
  await user.screenshot("selection");
  await user.page.getByRole("button", { name: /^Show \d+ unchanged lines$/ }).click();
  assert.equal(whileFolded, await copySelection());
  assert.match(whileFolded, /\n {6}clusterName: prod\n {6}version: v1.34.1\n/);
});

onEachScreen("only a manifest with nothing to mend can stay as it is", async (user) => {
  const stays = user.page.getByText("can stay as it is");
  await user.paste("Manifests", group("a", 2, 5));
  await user.sees("can stay as it is");

  await user.paste("Settings", "limits: {maxNodes: 4}\nrules: {limits-ceiling: warn}");
  assert.deepEqual(await findings(user), ["Warning limits-ceiling", "Change replicas-default"]);
  await user.sees("They do not mend what it warns of.");
  assert.equal(await stays.count(), 0);

  await user.paste("Settings", "lookups: true");
  const { manifests } = (await user.examples()).find(({ name }) => name === "scale-from-zero");
  await user.paste("Manifests", manifests);
  assert.equal(await user.summary(), "1 accepted with changes. 1 object checked only in part.");
  assert.equal(await stays.count(), 0);
});

onEachScreen("a workload shows what its Pods will gain", async (user) => {
  const template = '{metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}}}';
  await user.paste(
    "Manifests",
    `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: ${template}}}`,
  );
  assert.equal(await user.summary(), "1 accepted.");
  await user.sees("karpenter.sh/do-not-disrupt]");
  await user.sees('The policy sets it to "true" on each Pod');
  assert.equal(await user.page.getByText("Resulting YAML").count(), 0);
});
