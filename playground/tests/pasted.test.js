// Text as a wiki, a chat or a slip of the hand leaves it. The page must name the cause, at its line.

import assert from "node:assert/strict";
import { onEachScreen } from "./browser.js";
import { group, soundGroup } from "./manifests.js";

const BAD = group("bad", 5, 3);

/**
 * @param {string} space
 * @returns {string}
 */
const indentedWith = (space) => BAD.replace(/^ +/gm, (indent) => space.repeat(indent.length));

onEachScreen("text that hides an object's fields never passes, and its cause is named", async (user) => {
  for (const [name, text, cause, line] of [
    ["metadata", BAD.replace("metadata:", "Metadata:"), /"Metadata".*"metadata"/, 3],
    ["annotations", BAD.replace("annotations:", "annotation:"), /"annotation".*"annotations"/, 5],
    ["curly-key", BAD.replace("metadata:", "“metadata”:"), /curly quotes/, 3],
    ["em-spaces", indentedWith("\u2003"), /Unicode space/, 4],
    ["no-break-spaces", indentedWith("\u00a0"), /no-break space/, 4],
  ]) {
    await user.paste("Manifests", text);
    assert.equal(await user.summary(), "Nothing was checked: 1 unreadable.", name);
    await user.sees(cause);
    await user.sees(`Line ${line}`);
    if (name.endsWith("spaces")) assert.ok(await user.editor("Manifests").locator(".cm-specialChar").count(), name);
  }
  await user.screenshot("no-break-spaces");
});

onEachScreen("curly quotes show as themselves, and are named", async (user) => {
  await user.paste("Manifests", group("a", 1, 3).replace('"1"', "“1”"));
  assert.equal(await user.summary(), "1 denied.");
  await user.sees(/curly quotes/);
  await user.sees("“1”");
  await user.screenshot("curly-quotes");
  assert.doesNotMatch(await user.page.locator("#objects").innerText(), /\\u/);

  await user.paste("Settings", "limits:\n  maxNodes: “5”");
  await user.sees(/curly quotes/);
  await user.sees("Line 2");
  assert.doesNotMatch(await user.page.locator("#objects").innerText(), /\\u/);
});

onEachScreen("an object that a missing separator hides is reported, with an explanation", async (user) => {
  await user.paste("Manifests", BAD + soundGroup("sound"));
  assert.equal(await user.summary(), "Nothing was checked: 1 unreadable.");
  await user.sees("Put a line of --- between the two objects");
});

onEachScreen("a Flux Kustomization says that its namespace was not applied", async (user) => {
  const kustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: fleet}
spec:
  targetNamespace: team
---
`;
  await user.paste("Manifests", kustomization + group("a", "${MIN}", 3));
  await user.sees("targetNamespace was not applied");
  await user.sees("Line 5");
  assert.equal(await user.page.getByText("placeholder was not checked").count(), 1);
});

onEachScreen("deep nesting does not cost the editor its colours", async (user) => {
  // The editor breaks off parsing after 20 ms. By this clock, that is after 600 steps on any machine.
  await user.page.evaluate(() => {
    let now = Date.now();
    Date.now = () => (now += 20 / 600);
  });
  for (const level of ["[", "{a: ", "- "]) {
    for (const depth of [1300, 5000]) await user.paste("Manifests", level.repeat(depth));
  }
  await user.paste("Manifests", BAD);
  const colourOf = (text) =>
    user
      .editor("Manifests")
      .getByText(text)
      .first()
      .evaluate((it) => getComputedStyle(it).color);
  assert.notEqual(await colourOf("apiVersion"), await colourOf("MachineDeployment"));
});
