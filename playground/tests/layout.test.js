// What is on screen, and how the user gets to it.

import assert from "node:assert/strict";
import { assertOnScreen, onEachScreen } from "./browser.js";
import { group, joined, soundGroup, warnedGroup } from "./manifests.js";

/** @import { User } from "./browser.js" */

/**
 * Presses every Line button, and checks that the line and its number come on screen.
 * @param {User} user
 * @param {string} manifests
 * @returns {Promise<void>}
 */
async function followEveryLineButton(user, manifests) {
  const buttons = await user.page.getByRole("button", { name: /^Line \d+$/ }).all();
  assert.ok(buttons.length > 0);
  for (const button of buttons) {
    const number = (await button.innerText()).split(" ")[1];
    await button.click();
    const line = user.editor("Manifests").locator(".cm-activeLine");
    await assertOnScreen(line);
    assert.equal(await line.textContent(), manifests.split("\n")[number - 1]);
    const lineNumber = user.page.locator("#manifests .cm-lineNumbers .cm-activeLineGutter");
    await assertOnScreen(lineNumber);
    assert.equal(await lineNumber.innerText(), number);
  }
}

onEachScreen("in every example, each Line button brings its line on screen", async (user) => {
  for (const { name, manifests } of await user.examples()) {
    await user.pick(name);
    await followEveryLineButton(user, manifests);
  }
});

onEachScreen("Line buttons reach both ends of a long text, and there is a way back", async (user) => {
  const filler = `# ${"a long comment ".repeat(20)}\n`.repeat(1000);
  const manifests = joined(group("first", 5, 3), soundGroup("middle") + filler, group("last", 5, 3));
  await user.paste("Manifests", manifests);
  await followEveryLineButton(user, manifests);
  await user.press("Line 1023");
  await user.screenshot("line");
  if (user.screen === "phone") await user.press("Results");
  await assertOnScreen(user.page.getByRole("button", { name: "Line 1023" }));
});

onEachScreen("nothing scrolls sideways, however long the words", async (user) => {
  const long = "x".repeat(250);
  await user.fill("User", long);
  await user.paste("Manifests", joined(group(long, 1, long), group(`${long}2`, 2, 3)));
  await user.page.getByText("About this rule").first().click();
  await user.sees("Default action");
  const overflowing = await user.page
    .locator("html, #input, #results, .cm-scroller, pre")
    .evaluateAll((all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.id || it.className || it.tagName),
    );
  assert.deepEqual(overflowing, []);
  assert.equal(await user.page.evaluate(() => innerWidth), user.page.viewportSize().width);
});

onEachScreen("the keyboard alone picks an example and reaches a finding's line", async (user) => {
  const { keyboard } = user.page;
  // The choice of what to ask comes first.
  await keyboard.press("Tab");
  await keyboard.press("Tab");
  await keyboard.type("invalid-limits");
  await user.settled();
  const lineButton = user.page.getByRole("button", { name: "Line 7" }).and(user.page.locator(":focus"));
  for (let presses = 0; (await lineButton.count()) === 0; presses++) {
    assert.ok(presses < 20, "Tab should reach the Line button");
    await keyboard.press("Tab");
  }
  await keyboard.press("Enter");
  await assertOnScreen(user.editor("Manifests").locator(".cm-activeLine", { hasText: 'min-size: "5"' }));
});

onEachScreen("a finding is marked in the editor, and the mark goes when it is mended", async (user) => {
  await user.page.emulateMedia({ colorScheme: "dark" });
  await user.paste("Manifests", group("a", 5, 3));
  const underlined = user.editor("Manifests").locator(".cm-line", { has: user.page.locator(".cm-lintRange-error") });
  assert.match(await underlined.innerText(), /min-size: "5"/);
  await user.page.locator(".cm-lint-marker-error").hover();
  await assertOnScreen(user.page.locator(".cm-diagnosticText", { hasText: "limits-invalid: min size 5" }));
  await user.screenshot("dark");
  await user.paste("Manifests", soundGroup("a"));
  assert.equal(await user.page.locator(".cm-lintRange, .cm-lint-marker").count(), 0);
});

/**
 * @param {User} user
 * @returns {Promise<void>}
 */
function assertFocusIsOnScreen({ page }) {
  return assertOnScreen(page.locator(".cm-editor:focus-within, :focus:not(.cm-content)"));
}

/** Its summary takes several lines on a phone. */
const OF_EVERY_VERDICT = joined(group("a", 5, 3), "[\n", warnedGroup("b"), group("c", 2, 5), soundGroup("d"), "a: b\n");

onEachScreen("the summary covers nothing that Tab reaches, forwards or backwards", async (user) => {
  await user.paste("Manifests", OF_EVERY_VERDICT);
  await user.page.getByLabel("Example").focus();
  for (const [key, last] of [
    ["Tab", "#all-rules > summary:focus"],
    ["Shift+Tab", "#example:focus"],
  ]) {
    for (let presses = 0; (await user.page.locator(last).count()) === 0; presses++) {
      assert.ok(presses < 40, `${key} should reach ${last}`);
      await user.page.keyboard.press(key);
      await assertFocusIsOnScreen(user);
    }
  }
});

onEachScreen("the summary covers no field that is tapped or typed in, even as it grows", async (user) => {
  const { page } = user;
  await user.paste("Manifests", OF_EVERY_VERDICT);
  await user.paste("Settings", "[");
  for (const field of [page.locator("#settings .cm-editor"), page.getByLabel("Groups")]) {
    // Only the field's top shows above the bar.
    await field.evaluate((it) => {
      const bar = document.getElementById("summary-bar");
      if (getComputedStyle(bar).position !== "sticky") return;
      document.activeElement.blur();
      scrollBy(0, it.getBoundingClientRect().top + 16 - (innerHeight - bar.offsetHeight));
    });
    const { x, y } = await field.boundingBox();
    await page.mouse.click(x + 150, y + 8);
    await assertFocusIsOnScreen(user);
  }

  await page.evaluate(() => scrollTo(0, 0));
  await user.paste("Settings", "{}");
  await assertFocusIsOnScreen(user);
  await page.evaluate(() => scrollTo(0, 0));
  await user.append("Settings", "\n# one\n# two\n# three\n# four");
  await assertFocusIsOnScreen(user);
  await user.screenshot("focus");
});
