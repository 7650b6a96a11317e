import { expect } from "@playwright/test";
import { exampleFile, template, test, thing } from "./playground";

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

const ways = {
  "a byte order mark and CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "UTF-16 from PowerShell": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16, big end first": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
const parameters = JSON.stringify({ parameters: { count: { value: 3 } } }, null, 2);
const looped = {
  ...JSON.parse(
    template([{ ...thing("[string(copyIndex())]"), copy: { name: "all", count: "[parameters('count')]" } }]),
  ),
  parameters: { count: { type: "int" } },
};
const serviceManifest = `<ServiceManifest Name="Pkg" Version="1">
  <ServiceTypes>
    <StatelessServiceType ServiceTypeName="WebType" />
  </ServiceTypes>
</ServiceManifest>`;
const clusterManifest = `<ClusterManifest Name="c" Version="1">
  <NodeTypes><NodeType Name="Front" /></NodeTypes>
  <Infrastructure><WindowsServer><NodeList>
    <Node NodeName="vm0" NodeTypeRef="Front" FaultDomain="fd:/0" UpgradeDomain="0" />
  </NodeList></WindowsServer></Infrastructure>
</ClusterManifest>`;
const workspaces = [
  [{ "a.json": JSON.stringify(looped, null, 2), "a.parameters.json": parameters }, "3 resources in 1 wave"],
  [
    {
      "ClusterConfig.json": exampleFile("ledger/ClusterConfig.json"),
      "ApplicationManifest.xml": exampleFile("ledger/ApplicationManifest.xml"),
    },
    "on 7 nodes",
  ],
  [{ "ClusterManifest.xml": clusterManifest, "ServiceManifest.xml": serviceManifest }, "1 replica on 1 node"],
  [{ "main.tf": 'resource "a_b" "c" {\n  name = a_b.d.name\n}\nresource "a_b" "d" {\n}\n' }, "can order the 2 blocks"],
];

for (const [way, save] of Object.entries(ways))
  test(`each kind of file is read when saved with ${way}`, async ({ app, page }) => {
    for (const [files, verdict] of workspaces) {
      const saved = Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: save(text) }));
      await app.openExample("A shop");
      await page.getByLabel("Open…").setInputFiles(saved);
      await expect(app.verdict).toContainText(verdict);
    }
  });
