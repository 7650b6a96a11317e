import { join } from "node:path";
import { expect } from "@playwright/test";
import { linkOfGigabytes } from "../../pkg/tests/links/making.mjs";
import { drop, folderOf } from "./dropping";
import { template, test, thing } from "./playground";

test("the policy refuses inline scripts and requests to another origin", async ({ page, baseURL }) => {
  await page.goto("./");
  const elsewhere = baseURL.replace("127.0.0.1", "localhost");
  const refused = await page.evaluate(async (address) => {
    const directives = [];
    document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
    document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    await fetch(address, { mode: "no-cors" }).catch(() => {});
    await new Promise((resolve) => Object.assign(new Image(), { onerror: resolve, src: `${address}icon.svg` }));
    return directives;
  }, elsewhere);
  expect(refused).toEqual(expect.arrayContaining(["script-src-elem", "connect-src"]));
  await expect(page).not.toHaveTitle("ran");
});

test("no request carries the person's text", async ({ app, page, context }) => {
  const sent = [];
  context.on("request", (request) => sent.push(request.url(), request.postData(), JSON.stringify(request.headers())));
  await app.paste(template([thing("confidential")]));
  await app.button("Wave 1: confidential").click();
  await app.button("Values").click();
  await app.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("characters");
  await page.keyboard.press("Escape");
  await app.openFile("confidential.tf", Buffer.from('module "confidential" { source = "./confidential" }'));
  await expect(app.problems).toContainText("confidential");
  expect(sent.length).toBeGreaterThan(0);
  expect(sent.join()).not.toMatch(/confidential|#v1\./);
});

test("markup in a file name or a property is text, and __proto__ an ordinary key", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const properties = JSON.parse(`{ "__proto__": { "polluted": "${markup}" } }`);
  await app.openFile(`${markup}.json`, Buffer.from(template([{ ...thing("a"), properties }])));
  await expect(app.tab(`${markup}.json`)).toBeVisible();
  await app.button("Values").click();
  const answer = page.getByRole("region", { name: "Answer" });
  await app.button("a A.B/things").click();
  await expect(answer).toContainText("__proto__");
  await expect(answer).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  expect(await page.evaluate(() => ({}).polluted)).toBeUndefined();
});

test("a link that unpacks to gigabytes is refused, and the page works on", async ({ app, page }) => {
  await drop(page, join(folderOf({ "link.txt": linkOfGigabytes(2) }), "link.txt"));
  await expect(page.locator(".notice")).toContainText("too large for a link");
  await app.paste(template([thing("mine")]));
  await expect(app.button("Wave 1: mine")).toBeVisible();
});
