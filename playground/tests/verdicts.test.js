// What the page says of each object.

import assert from "node:assert/strict";
import { address, assertOnScreen, onEachScreen } from "./browser.js";
import { CLASS_AND_CLUSTER, group, joined, soundGroup, warnedGroup } from "./manifests.js";

const CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: notes}\n";
const BROKEN = "kind: MachineDeployment\nmetadata: {name: a}: b\n";

onEachScreen("every object gets a verdict, and a parse error hides none of them", async (user) => {
  await user.screenshot("first-visit");
  const documents = [
    soundGroup("sound"),
    CONFIG_MAP,
    BROKEN,
    group("fixed", 2, 5),
    warnedGroup("half"),
    group("bad", 5, 3),
  ];
  await user.paste("Manifests", joined(...documents));
  assert.equal(
    await user.summary(),
    "1 denied, 1 unreadable, 1 accepted with warnings, 1 accepted with changes, 1 accepted, 1 not read.",
  );
  const verdicts = [
    "Denied MachineDeployment bad in default",
    "Unreadable",
    "Accepted with warnings MachineDeployment half in default",
    "Accepted with changes MachineDeployment fixed in default",
    "Accepted MachineDeployment sound in default",
    "Not read ConfigMap notes in default",
  ];
  assert.deepEqual(await user.verdicts(), verdicts);
  assert.equal(await user.page.locator("article.unreadable").getByRole("button").innerText(), "Line 11");
  for (const verdict of verdicts.toReversed()) await user.sees(verdict);
  await user.screenshot("verdicts");
});

onEachScreen("text that was not read never looks like a pass", async (user) => {
  const nearMiss = group("a", 5, 3).replace("MachineDeployment", "Machinedeployment");
  const withoutVersion = group("a", 5, 3).replace(/.*\n/, "");
  for (const text of [
    "hello",
    "# a comment",
    "a: b",
    CONFIG_MAP,
    nearMiss,
    withoutVersion,
    BROKEN,
    "[".repeat(10_000),
  ]) {
    await user.paste("Manifests", text);
    assert.match(await user.summary(), /^Nothing was checked/, text);
    assert.doesNotMatch(await user.page.locator("#objects").innerText(), /Accepted/, text);
  }
  await user.paste("Manifests", soundGroup("a"));
  assert.equal(await user.summary(), "1 accepted.");
});

onEachScreen("an object that was checked only in part says so", async (user) => {
  await user.paste("Manifests", group("a", "${MIN}", 3));
  assert.match(await user.summary(), /1 object checked only in part\.$/);
  await user.sees("placeholder was not checked");
});

onEachScreen("a value that a Cluster inherits leads to its line in the class", async (user) => {
  await user.paste("Settings", "lookups: true");
  await user.paste("Manifests", CLASS_AND_CLUSTER);
  await user.sees("Denied Cluster prod");
  await user.sees("See also ClusterClass standard.");
  await user.screenshot("class");
  await user.page.getByText("See also").getByRole("button").click();
  await assertOnScreen(user.editor("Manifests").locator(".cm-activeLine", { hasText: 'min-size: "5"' }));
});

onEachScreen("a BOM and CRLF change neither the verdict nor the line", async (user) => {
  await user.paste("Manifests", `\ufeff${group("a", 5, 3).replaceAll("\n", "\r\n")}`);
  assert.equal(await user.summary(), "1 denied.");
  await user.sees("Line 6");
});

onEachScreen("the cap on the list hides no denial", async (user) => {
  const many = (/** @type {(name: string) => string} */ make, /** @type {string} */ prefix) =>
    Array.from({ length: 250 }, (_, number) => make(prefix + number));
  await user.paste("Manifests", joined(...many(warnedGroup, "w"), ...many((name) => group(name, 5, 3), "d")));
  assert.equal(await user.summary(), "250 denied, 250 accepted with warnings.");
  const verdicts = await user.verdicts();
  assert.equal(verdicts.length, 450);
  assert.ok(verdicts.slice(0, 250).every((verdict) => verdict.startsWith("Denied")));
  await user.sees("Not listed yet: 50 objects, none of them denied.");
  await user.press("Show more");
  await user.sees("MachineDeployment w249");

  await user.paste("Manifests", joined(...many(warnedGroup, "w"), group("only", 5, 3)));
  if (user.screen === "phone") await user.press("Results");
  await assertOnScreen(user.page.getByText("Denied MachineDeployment only"));
});

onEachScreen("a finding explains its rule, and so does the list of all rules", async (user) => {
  await user.pick("invalid-limits");
  await user.page.getByText("About this rule").click();
  await user.sees("Default action: deny.");
  await user.screenshot("explanation");
  const ofFinding = await user.page.locator("article .explanation").innerText();

  await user.page.getByText(/^All \d+ rules$/).click();
  const folds = await user.page.locator("#all-rules details").all();
  assert.ok(folds.length > 0);
  const explanations = new Map();
  for (const fold of folds) {
    await fold.evaluate((it) => (it.open = true));
    explanations.set(await fold.locator("summary").innerText(), await fold.locator(".explanation").innerText());
  }
  assert.equal(explanations.get("limits-invalid"), ofFinding);
  assert.equal(new Set(explanations.values()).size, folds.length);
  for (const [id, text] of explanations) assert.doesNotMatch(text, /`|\*\*|\]\(/, `${id} shows raw Markdown`);
});

onEachScreen(
  "a policy that does not load says so, and the text can still be edited",
  async (user) => {
    await user.page
      .context()
      .route(`${address}playground_bg.wasm`, (route) => route.fulfill({ contentType: "application/wasm", body: "" }));
    await user.open();
    assert.match(await user.summary(), /^Nothing was checked. The policy could not be loaded/);
    await user.page.context().unrouteAll();
    await user.paste("Manifests", soundGroup("a"));
    await assertOnScreen(user.page.getByText("1 accepted"));
  },
  { startsLoaded: false },
);
