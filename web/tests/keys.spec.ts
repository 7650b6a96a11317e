import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fromLink } from "../../pkg/dist/link/codec.js";
import { test } from "./playground";

/** Links of the last release whose keys were evaluated names, and what it showed for each. */
const oldLinks = JSON.parse(readFileSync(new URL("fixtures/old-keys.json", import.meta.url), "utf8"));

for (const [name, { link, titles, card, arrow }] of Object.entries(oldLinks))
  test(`old keys for ${name} open as they did, from storage and from a link`, async ({ app, page }) => {
    async function expectAsItWas() {
      await expect(page.locator(".card strong")).toHaveText(titles);
      if (arrow) await expect(page.getByLabel("Chosen dependency")).toContainText(arrow);
      else await expect(page.locator(".card > .face").nth(card)).toHaveAttribute("aria-pressed", "true");
    }
    const { files, view } = fromLink(link);
    const record = JSON.stringify({ version: 1, editedAt: 1, summary: "", session: { files, ...view } });
    await page.evaluate((record) => localStorage.setItem("rehearse.work.1-2", record), record);
    await page.reload();
    await expectAsItWas();

    await app.openExample("A cycle that nobody wrote");
    await expect(app.button("Cycle: Ferries")).toBeVisible();
    await page.goto(link);
    await expectAsItWas();
  });

test("what is chosen and opened stays so when a parameter changes the names", async ({ app, page }) => {
  await page.goto(oldLinks["an arrow in nested loops"].link);
  await app.button("Wave 1: part0").click();
  await app.button(/^Parameters/).click();
  await page.getByLabel("word", { exact: true }).fill("piece");
  await expect(app.button("Wave 1: piece0")).toHaveAttribute("aria-pressed", "true");
  await expect(app.button("Wave 2: leaf1")).toBeVisible();
});
