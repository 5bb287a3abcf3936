import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before, beforeEach, test } from "node:test";
import { chromium } from "playwright-core";

const MAX = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";
const group = (name, max) =>
  `apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata:\n  name: ${name}\n  annotations:\n    ${MAX}: ${max}\n`;

let server, browser, page, address;
const requested = [];
const pageErrors = [];

function findChromium() {
  try {
    return process.env.CHROMIUM || execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  } catch {
    throw new Error("chromium is not on PATH. Install it, or set CHROMIUM to a Chrome or Chromium program.");
  }
}

before(async () => {
  const executablePath = findChromium();
  // Cargo replaces itself with the server, so this process is the one to stop.
  const run = ["run", "--quiet", "--locked", "--package", "playground", "--example", "site"];
  server = spawn("cargo", [...run, "--", "../target/wasm/wasm32-unknown-unknown/playground/playground.wasm", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [said] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
  assert.match(String(said), /http:\/\/127\.0\.0\.1:/, "the server should start on loopback");
  address = said.split(" ").at(-1);

  browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  page = await browser.newPage();
  page.on("request", (request) => requested.push(request.url()));
  page.on("pageerror", (error) => pageErrors.push(error));
  page.on("console", (message) => message.type() === "error" && pageErrors.push(message.text()));
});

beforeEach(async () => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(address);
  await says("Checked 1 object");
});

after(async () => {
  await browser?.close();
  server?.kill();
});

const says = (text) => page.getByText(text).first().waitFor({ timeout: 10_000 });
const type = (label, text) => page.getByLabel(label).fill(text);

test("the first example shows what would be changed", async () => {
  await says("The policy sets it to 3.");
  assert.equal(await page.getByRole("status").textContent(), "Checked 1 object: 0 denials, 0 warnings, 1 change.");
});

test("every example, with its settings, shows the rule that it names", async () => {
  const names = await page.locator("option").allTextContents();
  assert.ok(names.length >= 9);
  for (const name of names) {
    await page.getByLabel("Example").selectOption(name);
    const [, rule] = (await page.getByLabel("Manifests").inputValue()).match(/^# ([a-z-]+):/);
    assert.match(await page.locator("#findings").textContent(), new RegExp(rule), name);
  }
});

test("findings follow the typing, in manifests and in settings", async () => {
  await type("Manifests", group("a", '"x"'));
  await says('"x" is not an integer');
  assert.equal(await page.locator("li.deny button").textContent(), "Line 6");
  await type("Settings", "rules: {limits-invalid: warn}");
  await says("0 denials, 1 warning");
  await type("Settings", "lookup: true");
  await says('did you mean "lookups"?');
});

test("unreadable input is reported, and the page goes on working", async () => {
  for (const text of ["a: b\nc: [", "[".repeat(10_000)]) {
    await type("Manifests", text);
    await says("Unreadable:");
    await type("Manifests", "");
    await says("Checked 0 objects");
  }
});

test("pasted markup stays text, and nothing is sent anywhere", async () => {
  const loaded = requested.length;
  await type("Manifests", group("<img src=x>", '"<b>1</b>"'));
  await says("MachineDeployment <img src=x>");
  assert.equal(await page.locator("#findings img, #findings b").count(), 0);
  assert.equal(requested.length, loaded);
  assert.deepEqual(requested.filter((url) => !url.startsWith(address)), []);
});

test("the keyboard alone picks an example and jumps to a finding's line", async () => {
  for (const key of ["Tab", "ArrowDown", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const selected = await page.locator("#manifests:focus").evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
  assert.match(selected, /^ +cluster\S+min-size: "5"$/);
});

test("it fits a wide and a narrow screen", async () => {
  await page.getByLabel("Example").selectOption("scale-from-zero");
  await type("Manifests", `${group("workers", '"ten"')}---\n${await page.getByLabel("Manifests").inputValue()}`);
  await says("Checked 2 objects");
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 800 });
    assert.ok((await page.locator("html").evaluate((html) => html.scrollWidth)) <= width, `it scrolls sideways at ${width}`);
    await page.screenshot({ path: `../target/playground-${width}.png`, fullPage: true });
  }
  assert.deepEqual(pageErrors, []);
});
