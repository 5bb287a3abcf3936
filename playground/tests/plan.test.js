// The plan, from a before and an after.

import assert from "node:assert/strict";
import { onEachScreen } from "./browser.js";

/** @import { User } from "./browser.js" */

/**
 * @param {string} name
 * @param {number} replicas
 * @returns {string}
 */
function workers(name, replicas) {
  const head = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment";
  return `${head}\nmetadata: {name: "${name}"}\nspec:\n  clusterName: prod\n  replicas: ${replicas}`;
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

onEachScreen("an edit to the manifests is planned against what they were", async (user) => {
  await user.paste("Manifests", workers("web", 6));
  await choose(user, "Plan");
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

  await user.paste("Manifests", `${workers("<img src=x>", 2)}\n---\na: [`);
  await user.sees("<img src=x>");
  await user.sees("may be in what could not be read");
  assert.match(await user.summary(), /0 to delete.*could not be read/);
});

onEachScreen("the plan's example costs none of the user's text", async (user) => {
  await user.paste("Manifests", workers("mine", 1));
  await choose(user, "Plan");
  await user.press("Try an example");
  await user.page.getByText("14 machines replaced").waitFor();
  assert.equal(await user.summary(), "Plan: 6 to add, 14 to replace, 6 to delete, in 1 cluster.");
  await user.screenshot("plan");
  await user.page.getByRole("button", { name: /^Before, line/ }).click();
  assert.match(await user.page.locator("#before .cm-activeLine").innerText(), /name: batch,/);

  await user.press("Undo in before");
  await user.press("Undo in manifests");
  assert.deepEqual([await user.read("Before"), await user.read("Manifests")], [workers("mine", 1), workers("mine", 1)]);
});
