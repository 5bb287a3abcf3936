// Why a pod gets no Node, and why a Node stays.

import assert from "node:assert/strict";
import { onEachScreen } from "./browser.js";

/** @import { User } from "./browser.js" */

/**
 * @param {User} user
 * @returns {Promise<void>}
 */
async function askWhy(user) {
  await user.page.getByRole("radio", { name: "Why" }).check();
  await user.settled();
}

onEachScreen("the example's pod is blocked until its remedy is followed", async (user) => {
  await askWhy(user);
  assert.match(await user.summary(), /^Nothing was checked/);
  await user.press("Try an example");
  await user.sees("the autoscaler cannot see its label accelerator=a100");
  await user.sees("has an emptyDir volume, scratch");
  assert.equal(await user.summary(), "Workloads: 1 blocked. Nodes: 1 stays.");
  await user.screenshot("why");

  await user.paste("Settings", "lookups: true");
  await user.sees("would grow for it");
  assert.equal(await user.summary(), "Workloads: 1 fits. Nodes: 1 stays.");
});

onEachScreen("a name stays text, and unreadable input gives no answer", async (user) => {
  await askWhy(user);
  const pod = 'apiVersion: v1\nkind: Pod\nmetadata: {name: "<img src=x>"}\nspec: {}';
  await user.paste("Manifests", pod);
  assert.deepEqual(await user.verdicts(), ["Unknown Pod <img src=x> in default, 1 pod"]);
  await user.paste("Manifests", pod.replace("{}", "{nodeSelector: {spot: true}}"));
  assert.match(await user.summary(), /^Nothing was checked/);
  await user.sees("spec.nodeSelector.spot");
});

onEachScreen("several Clusters get a remedy that needs no flag", async (user) => {
  await askWhy(user);
  const groups = ["blue", "green"].map(
    (name) => `apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata: {name: ${name}}\nspec: {clusterName: ${name}}`,
  );
  await user.paste("Manifests", groups.join("\n---\n"));
  await user.sees("the input has several Clusters; keep only one of: default/blue, default/green");
});

onEachScreen("Nodes that need nothing done get a line, and no advice", async (user) => {
  await askWhy(user);
  const node = (/** @type {string} */ metadata) => `apiVersion: v1\nkind: Node\nmetadata: {${metadata}}\nstatus: {capacity: {cpu: 4}}`;
  const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {nodeName: worker, containers: [{resources: {requests: {cpu: 3}}}]}";
  const controlPlane = node('name: first, labels: {node-role.kubernetes.io/control-plane: ""}');
  await user.paste("Manifests", [node("name: worker"), controlPlane, pod].join("\n---\n"));
  await user.sees("Busy: 1 Node (worker)");
  await user.sees("Managed by no autoscaler: 1 Node (first)");
  assert.deepEqual(await user.verdicts(), []);
});
