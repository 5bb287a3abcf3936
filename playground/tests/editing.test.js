// What the user has opened, or gone to see, outlasts an edit.

import assert from "node:assert/strict";
import { assertOnScreen, onEachScreen } from "./browser.js";
import { group, joined, warnedGroup } from "./manifests.js";

/** @import { User } from "./browser.js" */

/**
 * @param {User} user
 * @returns {Promise<string[]>} The headings of the cards that show an explanation.
 */
function explained(user) {
  const cards = user.page.getByRole("article").filter({ has: user.page.locator("details[open] .explanation") });
  return cards.getByRole("heading").allInnerTexts();
}

onEachScreen("an explanation stays open on its own card, through whatever is typed", async (user) => {
  const [first, second] = [group("first", 5, 3), group("second", 5, 3)];
  await user.paste("Manifests", joined(first, second));
  await user.page.getByText("About this rule").last().click();
  await user.sees("Default action");
  await user.append("Manifests", "# a note");
  assert.deepEqual(await explained(user), ["Denied MachineDeployment second in default"]);

  const renamed = group("renamed", 6, 3);
  for (const [text, name] of [
    [joined(first, `${second}  [`), null],
    [joined(first, second), "second"],
    [joined(first, renamed), "renamed"],
    [joined(group("new", 5, 3), first, renamed), "renamed"],
    [first, null],
    [renamed, "renamed"],
  ]) {
    await user.paste("Manifests", text);
    assert.deepEqual(await explained(user), name ? [`Denied MachineDeployment ${name} in default`] : [], text);
  }
  await user.paste("Settings", "lookups:: true");
  await user.paste("Settings", "lookups: true");
  await user.sees("Default action");

  await user.page.getByText("About this rule").click();
  await user.append("Manifests", "# a note");
  assert.deepEqual(await explained(user), []);
});

onEachScreen("unfolded lines and a longer list stay", async (user) => {
  await user.pick("default-replicas");
  await user.page.getByRole("button", { name: /^Show \d+ unchanged lines$/ }).click();
  await user.append("Manifests", "# a note");
  await user.sees("version: v1.34.1");

  await user.paste("Manifests", joined(...Array.from({ length: 210 }, (_, number) => warnedGroup(`w${number}`))));
  await user.press("Show more");
  await user.fill("User", "ada");
  await user.sees("MachineDeployment w209");
});

onEachScreen("after an edit at a finding's line, its card is still the place to return to", async (user) => {
  await user.paste("Manifests", joined(...Array.from({ length: 12 }, (_, number) => group(`g${number}`, 5, 3))));
  const lastCard = user.page.getByRole("article").last();
  await lastCard.getByRole("button").click();
  await user.append("Manifests", "# a note");
  if (user.screen === "phone") await user.press("Results");
  await assertOnScreen(lastCard.getByRole("button"));
});

onEachScreen("after a new paste, the results open at its first denial", async (user) => {
  const dozen = (/** @type {(name: string) => string} */ make) =>
    joined(...Array.from({ length: 12 }, (_, number) => make(`g${number}`)));
  const denied = (/** @type {string} */ name) => group(name, 5, 3);
  const pasteAtTheEnd = async (/** @type {string} */ text) => {
    await user.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await user.editor("Manifests").press("ControlOrMeta+End");
    await user.page.keyboard.press("ControlOrMeta+v");
    await user.settled();
  };
  for (const [before, paste, first] of [
    [dozen(denied), () => user.paste("Manifests", dozen((name) => denied(`new-${name}`))), "new-g0"],
    [dozen(denied), () => user.paste("Manifests", dozen(denied)), "g0"],
    [dozen(warnedGroup), () => pasteAtTheEnd(`---\n${denied("added")}`), "added"],
    [dozen(denied), () => user.paste("Settings", "limits: {maxNodes: 2}"), "g0"],
  ]) {
    await user.paste("Manifests", before);
    await user.page.getByRole("article").last().getByRole("button").first().click();
    await paste();
    if (user.screen === "phone") await user.press("Results");
    await user.screenshot("new-paste");
    await assertOnScreen(user.page.getByRole("heading", { name: `Denied MachineDeployment ${first} in` }));
  }
  if (user.screen !== "phone") return;

  // The warnings about these fill the screen, above the denial.
  const overrides = Array.from({ length: 12 }, (_, at) => `- {match: {namespaces: [T${at}]}, enforce: false}`);
  await user.paste("Settings", `overrides:\n${overrides.join("\n")}`);
  await user.press("Results");
  await assertOnScreen(user.page.getByRole("heading", { name: "Denied MachineDeployment g0 in" }));
});
