import { expect } from "@playwright/test";
import { template, test, thing } from "./playground";

test("the whole core is fetched only when the small one will not do", async ({ app, context, page }) => {
  const cores = [];
  context.on("request", (request) => request.url().endsWith(".wasm") && cores.push(request.url()));
  await page.reload();
  await app.openFile("a.json", Buffer.from(template([thing("a"), thing("b", "a")])));
  await expect(app.verdict).toContainText("2 resources in 2 waves");
  expect(cores).toHaveLength(1);
  await app.openExample("A service that runs nowhere");
  await expect(app.verdict).toContainText("none of the");
  expect(new Set(cores).size).toBe(2);
});
