import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { fromLink } from "../../pkg/dist/link/codec.js";
import { playground, template, test, thing } from "./playground";

const fixture = readFileSync(new URL("fixtures/workspace-v1.json", import.meta.url), "utf8");
const stored = (page) => page.evaluate(() => Object.values(localStorage).join());

async function secondTab(context) {
  const page = await context.newPage();
  await page.goto("./");
  return { page, ...playground(page) };
}

test("a workspace is saved as it is typed, so that a reload or a crash loses nothing", async ({
  app,
  page,
  context,
}) => {
  await app.paste(template([thing("mine")]));
  await page.reload();
  await expect(app.button("Wave 1: mine")).toBeVisible();

  await app.paste(template([thing("later")]));
  await expect.poll(() => stored(page)).toContain("later");
  await expect((await secondTab(context)).button("Wave 1: later")).toBeVisible();
});

test("an example destroys no workspace, and a deleted workspace can be brought back", async ({ app, page }) => {
  await app.paste(template([thing("mine")]));
  await expect(app.button("Wave 1: mine")).toBeVisible();
  await app.openExample("A cycle that nobody wrote");
  await app.button("by its id").click();
  await expect(app.verdict).toContainText("4 resources");
  await page.reload();
  await expect(app.verdict).toContainText("4 resources");
  await app.openWorkspace("1 resource in 1 wave");
  await expect(app.button("Wave 1: mine")).toBeVisible();

  await app.button("Workspaces").click();
  await page.getByRole("listitem").filter({ hasText: "1 resource" }).getByLabel("Delete").click();
  await expect.poll(() => stored(page)).not.toContain("mine");
  await app.button("Bring it back").click();
  await expect.poll(() => stored(page)).toContain("mine");
});

test("two tabs that edit one workspace each keep their own", async ({ app, page, context }) => {
  await app.paste(template([thing("first")]));
  await expect.poll(() => stored(page)).toContain("first");
  await page.reload();
  const other = await secondTab(context);
  await other.paste(template([thing("second")]));
  await expect.poll(() => stored(page)).toMatch(/first.*second|second.*first/);
  await app.paste(template([thing("third")]));
  await Promise.all([page.reload(), other.page.reload()]);
  await expect(app.button("Wave 1: third")).toBeVisible();
  await expect(other.button("Wave 1: second")).toBeVisible();
});

test("a tab that only looks makes no copy", async ({ app, page, context }) => {
  await app.paste(template([thing("first")]));
  await expect.poll(() => stored(page)).toContain("first");
  const other = await secondTab(context);
  await other.button("Wave 1: first").click();
  await expect.poll(() => stored(page)).toContain("selected");
  await app.paste(template([thing("a"), thing("b")]));
  await other.button("Workspaces").click();
  await expect(other.page.getByRole("list", { name: "Saved workspaces" }).getByRole("listitem")).toHaveText([
    /2 resources/,
  ]);
});

test("a record of version 1 opens, and is written back alike", async ({ app, page }) => {
  await page.evaluate((record) => localStorage.setItem("rehearse.work.kept", record), fixture);
  await page.reload();
  await expect(page.getByRole("list", { name: "Wave 1" })).toContainText("docks~79007199254740993");
  await expect(app.tab("~notes.md")).toBeVisible();
  await app.button("Graph").click();
  const { isListed, ...session } = JSON.parse(fixture).session;
  await expect
    .poll(async () => JSON.parse(await page.evaluate(() => localStorage["rehearse.work.kept"])).session)
    .toEqual(session);
});

test("a record of a later version, or a damaged one, is left alone", async ({ app, page }) => {
  const records = { "rehearse.work.later": fixture.replace('"version": 1', '"version": 2'), "rehearse.work.cut": "{" };
  await page.evaluate((given) => void Object.assign(localStorage, given), records);
  await page.reload();
  await expect(page.getByText("from a newer release of Rehearse, or damaged")).toBeVisible();
  await app.paste(template([thing("mine")]));
  await expect.poll(() => stored(page)).toContain("mine");
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(records);
});

test("with storage full the page says so, works on, and saves once there is room", async ({ app, page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 8; size >>= 1)
      try {
        localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
      } catch {}
  });
  await app.paste(template([thing("mine")]));
  await expect(page.getByText("storage is full")).toBeVisible();
  await expect(app.button("Wave 1: mine")).toBeVisible();
  await page.evaluate(() => localStorage.removeItem("filler"));
  await app.editor.press("Enter");
  await expect(page.getByText("storage is full")).toBeHidden();
  expect(await stored(page)).toContain("mine");
});

test("with storage denied the page says so, and keeps workspaces until the tab closes", async ({ app, page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  await page.reload();
  await expect(page.getByText("does not let the page store anything")).toBeVisible();
  await app.paste(template([thing("mine")]));
  await expect(app.button("Wave 1: mine")).toBeVisible();
  await app.openExample("A cycle that nobody wrote");
  await app.openWorkspace("1 resource in 1 wave");
  await expect(app.button("Wave 1: mine")).toBeVisible();
});

const savedWorkspaces = (page) => page.getByRole("list", { name: "Saved workspaces" }).locator(".choice");

async function rename(page, from, to) {
  await page.getByRole("button", { name: "Workspaces" }).click();
  await page.getByRole("button", { name: `Rename ${from}` }).press("Enter");
  await page.getByLabel("Name of this workspace").fill(to);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
}

test("a workspace keeps the name that it is given, and a link leaves it out", async ({ app, page }) => {
  await app.paste(template([thing("first")]));
  await rename(page, "template.json", "~Night `shift`");
  await app.editor.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await app.paste(template([thing("second")]));
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("~Night `shift`");
  const records = await page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.includes(".work.")));
  expect(records.map(([, record]) => JSON.parse(record))).toMatchObject([{ version: 1, name: "~~Night `shift`" }]);

  await app.button("Share").click();
  const link = page.getByRole("textbox", { name: "Link" });
  await expect(link).toHaveValue(/#v1/);
  expect(JSON.stringify(fromLink(await link.inputValue()))).not.toContain("Night");
  await page.keyboard.press("Escape");

  await rename(page, "~Night", " ");
  await app.button("Workspaces").click();
  await expect(savedWorkspaces(page).locator("strong")).toHaveText(["template.json"]);
});

test("Escape leaves a workspace's name as it was, and a click elsewhere keeps what was typed", async ({
  app,
  page,
}) => {
  await app.paste(template([thing("first")]));
  await app.button("Workspaces").click();
  await app.button("Rename template.json").click();
  await page.keyboard.type("Unwanted");
  await page.keyboard.press("Escape");
  await expect(savedWorkspaces(page).locator("strong")).toHaveText(["template.json"]);
  await expect(app.button("Rename template.json")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.keyboard.type("Wanted");
  await app.verdict.click();
  await expect(page.getByRole("banner")).toContainText("Wanted");
});

test("workspaces without a name are told apart by what is in them", async ({ app, page }) => {
  for (const name of ["vault", "queue"]) {
    await app.openWorkspace("Start empty");
    await app.paste(template([thing(name)]));
    await expect(app.button(`Wave 1: ${name}`)).toBeVisible();
  }
  await app.button("Workspaces").click();
  await expect(savedWorkspaces(page)).toHaveText([/queue.*12 lines/, /vault.*12 lines/]);
});

test("a name from one tab outlasts what another does to the workspace", async ({ app, page, context }) => {
  await app.paste(template([thing("first")]));
  await expect.poll(() => stored(page)).toContain("first");
  const other = await secondTab(context);
  await rename(other.page, "template.json", "Harbour");
  await expect(page.getByRole("banner")).toContainText("Harbour");
  await app.paste(template([thing("second")]));
  await expect.poll(() => stored(page)).toContain("second");
  await other.button("Workspaces").click();
  await expect(savedWorkspaces(other.page)).toHaveText([/^Harbour.*second/]);
});

test("a name and an edit that two tabs make at once are both kept", async ({ app, page, context }) => {
  await app.paste(template([thing("first")]));
  await expect.poll(() => stored(page)).toContain("first");
  // This tab hears nothing of the other until it comes to save.
  const deaf = await context.newPage();
  await deaf.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await deaf.goto("./");
  await expect(playground(deaf).button("Wave 1: first")).toBeVisible();
  await app.paste(template([thing("second")]));
  await expect.poll(() => stored(page)).toContain("second");
  await rename(deaf, "template.json", "Harbour");
  await app.button("Workspaces").click();
  await expect(savedWorkspaces(page)).toHaveText([/^Harbour.*second/]);
});
