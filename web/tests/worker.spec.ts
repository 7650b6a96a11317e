import { expect } from "@playwright/test";
import { template, test, thing } from "./playground";

/** The core's budgets let no input do this, so the worker is made to, whenever a file holds the word. */
async function sabotage(page, word, misdeed) {
  await page.route(/\/worker-.*\.js$/, async (route) => {
    const trap = `addEventListener("message", (event) => { if (JSON.stringify(event.data).includes("${word}")) { ${misdeed} } });`;
    await route.fulfill({ contentType: "text/javascript", body: trap + (await (await route.fetch()).text()) });
  });
  await page.reload();
}

test("while the core hangs typing goes on; then the page says so, and restarts it", async ({ app, page }) => {
  await page.clock.install();
  await sabotage(page, "endless", "for (;;);");
  await expect(app.verdict).toContainText("Passes validation");
  await app.paste(template([thing("endless")]));
  await expect(app.verdict).toContainText("Rehearsing…");
  await page.clock.fastForward(21_000);
  await expect(app.verdict).toContainText("The analysis stopped: it ran for more than 20 seconds");

  await page.keyboard.type(" // still typing");
  await expect(app.editor).toContainText("// still typing");
  await app.paste(template([thing("brief")]));
  await expect(app.button("Wave 1: brief")).toBeVisible();
});

test("when the core crashes the page says so, and the next edit is answered", async ({ app, page }) => {
  await sabotage(page, "fatal", "event.data.args = [];");
  await app.paste(template([thing("fatal")]));
  await expect(app.verdict).toContainText("The analysis stopped");
  await expect(app.editor).toContainText("fatal");
  await app.paste(template([thing("sound")]));
  await expect(app.button("Wave 1: sound")).toBeVisible();
});
