import { expect } from "@playwright/test";
import { template, test, thing } from "./playground";

const pressed = (locator) => expect(locator).toHaveAttribute("aria-pressed", "true");

test("the cursor chooses the resource that it stands in, and a card shows its source and its dependencies", async ({
  app,
  page,
}) => {
  await app.select("Microsoft.Web/serverfarms");
  await pressed(app.button("Wave 1: tidepool-plan"));
  await app.editor.press("ControlOrMeta+Home");
  await expect(page.getByLabel("Chosen resource")).toBeHidden();

  await app.button("Wave 4: appsettings").click();
  await expect(page.locator(".cm-line", { hasText: "appsettings" })).toBeInViewport();
  await expect(page.getByLabel("Chosen resource")).toContainText("reference reads the deployment monitoring");
});

test("a member of a loop stays chosen, though all share one declaration", async ({ app }) => {
  await app.button("Open the loop").click();
  await app.button("Wave 2: returns").click();
  await pressed(app.button("Wave 2: returns"));
});

test("a problem leads to its card, and a card to its problem", async ({ app, page }) => {
  await app.openExample("A cycle that nobody wrote");
  await expect(page.locator(".problem.chosen")).toHaveCount(0);
  await app.button("Cycle: Ferries").click();
  await expect(page.locator(".problem.chosen")).toContainText("circular dependency");
  await app.problems.getByRole("button", { name: /^line 36/ }).click();
  await pressed(app.button("Cycle: Timetable"));
  await expect(app.editor).toBeFocused();
});

test("a file that is pasted whole scrolls to its first error", async ({ app, page }) => {
  const sound = Array.from({ length: 40 }, (_, index) => thing(`sound-${index}`));
  await app.paste(template(sound.toSpliced(20, 0, thing("lost", "nowhere"))));
  await expect(page.locator(".cm-lintRange-error").first()).toBeInViewport();
});

test("a resource stays chosen while its name is typed", async ({ app, page }) => {
  await app.paste(template([thing("first"), thing("second")]));
  await expect(app.button("Wave 1: second")).toBeVisible();
  await app.select("second");
  await pressed(app.button("Wave 1: second"));
  await page.keyboard.type("other");
  await pressed(app.button("Wave 1: other"));
});
