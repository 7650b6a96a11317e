import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { build, preview } from "vite";

test("the package works in a browser through a bundler with no settings", async ({ page }, { outputDir: root }) => {
  mkdirSync(join(root, "node_modules"), { recursive: true });
  symlinkSync(
    fileURLToPath(new URL("../..", import.meta.url)),
    join(root, "node_modules/rehearse-playground"),
    "junction",
  );
  writeFileSync(
    join(root, "index.html"),
    `<body><script type="module">
      import { decodeLink, encodeLink, evaluate } from "rehearse-playground";
      const files = [{ name: "a", text: '{ "variables": { "a": 2 } }' }];
      document.body.textContent = evaluate("[mul(variables('a'), 21)]", decodeLink(encodeLink({ files }))).value;
    </script>`,
  );
  const settings = { root, configFile: false, logLevel: "error" };
  await build(settings);
  const server = await preview({ ...settings, preview: { host: "127.0.0.1", port: 0 } });
  try {
    await page.goto(server.resolvedUrls.local[0]);
    await expect(page.locator("body")).toHaveText("42");
  } finally {
    await server.close();
  }
});
