// What is added takes the place of an untouched example, and of nothing else.
import { join } from "node:path";
import { expect } from "@playwright/test";
import { encodeLink } from "rehearse-playground";
import { drop, folderOf } from "./dropping";
import { exampleFile, template, test, thing } from "./playground";

const [main, values] = [exampleFile("environments/main.json"), exampleFile("environments/dev.parameters.json")];
const link = encodeLink({ files: [{ name: "main.json", text: main }] });
const onDisk = (name, text) => join(folderOf({ [name]: text }), name);

const waysToAdd = {
  dropped: (_, page) => drop(page, onDisk("parameters.json", values)),
  picked: (app) => app.openFile("parameters.json", Buffer.from(values)),
  "pasted on the page": (app) => app.pasteOnPage(values),
  async "pasted into a new tab"(app) {
    await app.button("New file").click();
    await app.paste(values);
  },
  async "pasted over a file and moved to a tab"(app, page) {
    await app.paste(values);
    await expect(page.getByText("You pasted a parameter file into an ARM template.")).toBeVisible();
    await app.button("Move it to a new tab").click();
  },
};

test("a file joins the files of a link, however it is added", async ({ app, page }) => {
  test.slow();
  for (const [way, add] of Object.entries(waysToAdd))
    await test.step(way, async () => {
      for (const openLink of [() => page.goto(link), () => app.paste(link)]) {
        await openLink();
        await expect(app.button("Wave 1: harbour-{stage}-bus")).toBeVisible();
        await add(app, page);
        await expect(app.tabs).toHaveText(["main.json", "parameters.json"]);
        await expect(app.button("Wave 1: harbour-dev-bus")).toBeVisible();
      }
    });
});

test("files that are dropped with a link join it", async ({ app, page }) => {
  await drop(page, onDisk("parameters.json", values), onDisk("link.txt", link));
  await expect(app.tabs).toHaveText(["main.json", "parameters.json"]);
});

test("a folder that is dropped on a link leaves it under Workspaces", async ({ app, page }) => {
  await app.paste(link);
  await expect(app.tabs).toHaveText(["main.json"]);
  await drop(page, folderOf({ "other.json": template([thing("other")]) }));
  await expect(app.tabs).toHaveText(["other.json"]);
  await app.openWorkspace(/^main.json/);
  await expect(app.button("Wave 1: harbour-{stage}-bus")).toBeVisible();
});

test("a file takes the place of an untouched example, or of a blank page", async ({ app }) => {
  for (const start of [
    () => {},
    () => app.openExample("A cycle that nobody wrote"),
    () => app.openWorkspace("Start empty"),
  ]) {
    await start();
    await expect(app.tabs).toHaveText(["template.json"]);
    await app.openFile("main.json", Buffer.from(main));
    await expect(app.tabs).toHaveText(["main.json"]);
  }
});
