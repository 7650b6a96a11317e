import { expect } from "@playwright/test";
import { template, test } from "./playground";

test("a loop and a nested deployment open in place, and a skipped resource is shown as such", async ({ app }) => {
  await expect(app.button("Skipped: tidepool-cache")).toBeVisible();
  await expect(app.button("Wave 2: orders …, × 3")).toBeVisible();
  await app.button("Open the loop").click();
  await expect(app.button("Wave 2: returns")).toBeVisible();
  await app.button("Open the deployment monitoring").click();
  await expect(app.button("Wave 2: insights")).toBeVisible();
});

test("an unknown condition is maybe, and an unknown count is × n", async ({ app }) => {
  const unknowns = { condition: "[parameters('on')]", copy: { name: "all", count: "[parameters('count')]" } };
  await app.paste(
    JSON.stringify({ type: "A.B/disks", apiVersion: "1", name: "[concat('disk', copyIndex())]", ...unknowns }),
  );
  await expect(app.button("Wave 1: disk{i}, maybe · × n · disk")).toBeVisible();
});

test("a name that rests on the assumed group is marked until the settings give the real one", async ({ app, page }) => {
  await app.paste(template([{ type: "A.B/stores", apiVersion: "1", name: "[concat('in-', resourceGroup().name)]" }]));
  await expect(app.button("Wave 1: ≈in-stage")).toBeVisible();
  await app.button(/^Settings/).click();
  await page.getByLabel("Resource group").fill("docks");
  await expect(app.button("Wave 1: in-docks")).toBeVisible();
});

test("choosing a resource tells what it waits for, and why", async ({ app, page }) => {
  await app.button("Wave 4: appsettings").click();
  await expect(page.getByLabel("Chosen resource")).toContainText("reference reads the deployment monitoring");
});

test("a large, tangled template stays readable", async ({ app, page }) => {
  const name = (index) => `a-rather-long-resource-name-${index}`;
  const resources = Array.from({ length: 120 }, (_, index) => ({
    type: "A.B/networkInterfaces",
    apiVersion: "1",
    name: name(index),
    dependsOn: index < 12 ? [] : [name((index * 7) % (index - 8)), name(index >> 2)],
  }));
  await app.paste(template(resources));
  await expect(page.locator(".card")).toHaveCount(120);
  const boxes = await page
    .locator(".card")
    .evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().toJSON()));
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(boxes.filter((box) => boxes.some((other) => overlap(box, other)) || box.width < 100)).toEqual([]);
  const isBeforeItsWait = (resource, index) =>
    resource.dependsOn.some((target) => boxes[Number(target.split("-").at(-1))].right > boxes[index].left);
  expect(resources.filter(isBeforeItsWait)).toEqual([]);
  expect(
    await page
      .locator(".card strong")
      .evaluateAll((titles) => titles.filter((title) => title.scrollHeight > title.clientHeight + 1).length),
  ).toBe(0);
});

test("nothing sticks out of a narrow screen", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await app.openExample("A service that runs nowhere");
  await expect(app.button("Write Faces-Internet")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});
