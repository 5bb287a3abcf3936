// The plan, from a before and an after.

import assert from "node:assert/strict";
import { onEachScreen } from "./browser.js";
import { CLASS_AND_CLUSTER, group, joined } from "./manifests.js";

/** @import { EditorLabel, User } from "./browser.js" */

/**
 * @param {string} name
 * @param {number} replicas
 * @returns {string}
 */
function workers(name, replicas) {
  const head = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment";
  return `${head}\nmetadata: {name: "${name}"}\nspec:\n  clusterName: prod\n  replicas: ${replicas}\n`;
}

/**
 * @param {User} user
 * @param {string} mode
 * @returns {Promise<void>}
 */
async function choose(user, mode) {
  await user.page.getByRole("radio", { name: mode }).check();
  await user.settled();
}

/**
 * @param {User} user
 * @param {string} before
 * @param {string} after
 * @returns {Promise<void>}
 */
async function plan(user, before, after) {
  await choose(user, "Plan");
  await user.paste("Before", before);
  await user.paste("Manifests", after);
}

/**
 * @param {User} user
 * @returns {Promise<string[]>} Before, and then After.
 */
async function bothSides(user) {
  return [await user.read("Before"), await user.read("Manifests")];
}

/**
 * @param {User} user
 * @param {EditorLabel} label
 * @param {"error" | "warning" | "info"} severity
 * @returns {Promise<string[]>} The lines that are underlined so.
 */
async function marked(user, label, severity) {
  await user.editor(label).scrollIntoViewIfNeeded();
  const mark = user.page.locator(`.cm-lintRange-${severity}, .cm-lintPoint-${severity}`);
  const lines = await user.editor(label).locator(".cm-line").filter({ has: mark }).allTextContents();
  return lines.map((line) => line.trim());
}

onEachScreen("an edit to the manifests is planned against what they were", async (user) => {
  await user.paste("Manifests", workers("web", 6));
  await choose(user, "Plan");
  await user.press("Copy After to Before");
  assert.equal(await user.summary(), "Plan: no change to the machines of 1 object.");
  await user.paste("Manifests", workers("web", 2));
  assert.equal(await user.summary(), "Plan: 0 to add, 0 to replace, 4 to delete, in 1 cluster.");
  await user.sees("replicas changes from 6 to 2");

  await user.page.reload();
  await user.sees("replicas changes from 6 to 2");
  await choose(user, "Check");
  assert.equal(await user.summary(), "1 accepted.");
  await choose(user, "Plan");
  assert.equal(await user.read("Before"), workers("web", 6));

  await user.paste("Manifests", joined(workers("<img src=x>", 2), "a: ["));
  await user.sees("<img src=x>");
  await user.sees("may be in what could not be read");
  assert.match(await user.summary(), /0 to delete.*could not be read/);
});

onEachScreen("the plan's example costs none of the user's text", async (user) => {
  await plan(user, workers("mine", 1), workers("mine", 1));
  await user.press("Try an example");
  await user.page.getByText("14 machines replaced").waitFor();
  assert.equal(await user.summary(), "Plan: 6 to add, 14 to replace, 6 to delete, in 1 cluster.");
  await user.screenshot("plan");
  await user.page.getByRole("button", { name: /^Before, line/ }).click();
  assert.match(await user.page.locator("#before .cm-activeLine").innerText(), /name: batch,/);

  await user.press("Undo in before");
  await user.press("Undo in manifests");
  assert.deepEqual(await bothSides(user), [workers("mine", 1), workers("mine", 1)]);
});

onEachScreen("errors and findings are marked in the editor that has them", async (user) => {
  await plan(user, joined(workers("web", 2), "a: b\n c: d\n"), workers("web", 2));
  assert.deepEqual(await marked(user, "Before", "error"), ["c: d"]);
  assert.deepEqual(await marked(user, "Manifests", "error"), []);

  await plan(user, workers("web", '"2"'), workers("web", 2));
  assert.deepEqual(await marked(user, "Before", "error"), ['replicas: "2"']);

  await plan(user, `${workers("web", 2)}  replicas: 3\n`, workers("web", 3));
  assert.deepEqual(await marked(user, "Before", "warning"), ["replicas: 3"]);
  assert.deepEqual(await marked(user, "Before", "error"), []);

  await plan(user, joined(workers("old", 2), workers("web", 2)), workers("web", 2));
  assert.deepEqual(await marked(user, "Before", "warning"), ["apiVersion: cluster.x-k8s.io/v1beta2"]);

  await plan(user, group("web", 1, 3), group("web", 5, 3));
  assert.match((await marked(user, "Manifests", "error")).join(), /^\S+-min-size: "5"$/);
  assert.equal((await user.verdicts())[0], "Denied MachineDeployment web in default");
  assert.match(await user.summary(), /1 denied\.$/);
  await user.screenshot("plan-denied");
});

onEachScreen("a finding that only a change can draw is shown, and so is a note on the plan", async (user) => {
  await plan(user, CLASS_AND_CLUSTER, CLASS_AND_CLUSTER.replace("name: web", "name: api"));
  await user.sees("pool-removed");

  const [sound, cluster] = CLASS_AND_CLUSTER.replace('"5"', '"1"').split("---\n");
  await user.paste("Settings", "lookups: true");
  await plan(user, joined(sound, cluster), sound.replace('"1"', '"5"'));
  await user.page.getByText("This breaks Cluster prod").getByRole("button").click();
  assert.match(await user.page.locator("#before .cm-activeLine").innerText(), /annotations:/);

  await plan(user, workers("web", "${COUNT}"), workers("web", "${COUNT}"));
  await user.sees("to have the same value before and after");
});

onEachScreen("Bring it back restores both sides", async (user) => {
  const mine = [workers("mine", 6), workers("mine", 6).replace("prod", "prod # edited")];
  await plan(user, ...mine);
  await user.press("Try an example");
  await user.page.getByText("14 machines replaced").waitFor();
  await user.press("Bring it back");
  assert.deepEqual(await bothSides(user), mine);

  await user.pick("limits-ceiling");
  await user.paste("Before", workers("other", 1));
  await user.page.reload();
  await user.pick("Your text 1: mine");
  assert.deepEqual(await bothSides(user), mine);
  // Before was the user's own, though After held an example.
  await user.press("Bring it back");
  assert.equal(await user.read("Before"), workers("other", 1));
});

onEachScreen("no editor is filled unless the user asks", async (user) => {
  await user.paste("Manifests", workers("web", 6));
  await choose(user, "Plan");
  assert.deepEqual(await bothSides(user), ["", workers("web", 6)]);

  await user.paste("Before", workers("web", 6));
  await user.press("Clear manifests");
  await user.page.reload();
  await user.page.getByRole("option", { name: "invalid-limits" }).waitFor({ state: "attached" });
  await user.settled();
  assert.deepEqual(await bothSides(user), [workers("web", 6), ""]);
  assert.equal(await user.summary(), "Plan: 0 to add, 0 to replace, 6 to delete, in 1 cluster.");
});

onEachScreen("an object that is there twice is called so, and is neither created nor deleted", async (user) => {
  const [once, twice] = [workers("web", 6), joined(workers("web", 6), workers("web", 2))];
  await plan(user, once, twice);
  assert.equal(await user.summary(), "Nothing was planned: MachineDeployment web is in After twice.");
  assert.equal((await marked(user, "Manifests", "warning")).length, 2);
  await user.screenshot("plan-twice");

  await plan(user, twice, once);
  assert.equal(await user.summary(), "Nothing was planned: MachineDeployment web is in Before twice.");
  await user.press("Before, line 8");
  assert.equal(await user.page.locator("#before .cm-activeLineGutter").first().innerText(), "8");

  const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n";
  const namesake = workers("web", 1).replace("cluster.x-k8s.io", "example.com");
  await plan(user, once, joined(workers("web", 2), namespace, namespace, namesake));
  assert.match(await user.summary(), /^Plan: 0 to add, 0 to replace, 4 to delete/);
  assert.deepEqual((await user.verdicts()).filter((title) => title.startsWith("Repeated")), ["Repeated Namespace a"]);
});

onEachScreen("every cause is listed, and none names a flag", async (user) => {
  const machines = (/** @type {number} */ number) => `${workers("web", 2)}  template:
    spec:
      version: v1.34.${number}
      failureDomain: zone-${number}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: size-${number}}
      bootstrap: {dataSecretName: boot-${number}}
    metadata:
      labels: {${Array.from({ length: 49 }, (_, at) => `key-${at}: value-${number}`).join(", ")}}
`;
  await plan(user, machines(1), machines(2));
  for (const value of ["v1.34.2", "zone-2", "size-2"]) await user.sees(value);
  assert.equal(await user.page.locator("#objects").getByText(/key-\d+/).count(), 49);
  assert.doesNotMatch(await user.page.locator("#objects").innerText(), /--\w/);

  await plan(user, group("web", 1, 9), workers("web", 4));
  await user.sees(/how many run is not known without a dump of the cluster$/);

  for (const [apiVersion, kind, advice] of [
    ["karpenter.k8s.aws/v1", "EC2NodeClass", /; give its NodePools$/],
    ["infrastructure.cluster.x-k8s.io/v1beta2", "AWSMachineTemplate", /; give those too$/],
  ]) {
    const unused = (/** @type {string} */ role) => {
      const spec = kind === "EC2NodeClass" ? { role } : { template: { spec: { iamInstanceProfile: role } } };
      return JSON.stringify({ apiVersion, kind, metadata: { name: "unused" }, spec });
    };
    await plan(user, unused("old"), unused("new"));
    await user.sees(advice);
  }
});

onEachScreen("a long plan can be read to its end", async (user) => {
  const clusters = Array.from({ length: 201 }, (_, at) => workers(`g${at}`, at + 1).replace("prod", `c${1000 + at}`));
  await plan(user, "", joined(...clusters));
  await user.press("Show more");
  await user.sees("Cluster default/c1200");
});
