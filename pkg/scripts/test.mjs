import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { ensureBrowser } from "./lib/browser.mjs";
import { build } from "./lib/build.mjs";
import { root, run, runPackage, say } from "./lib/run.mjs";
import { ensureWasmTarget } from "./lib/toolchain.mjs";

await ensureWasmTarget();
// Side by side, since each leaves a processor idle for much of its time.
const [browser] = await Promise.all([
  ensureBrowser(),
  build(),
  run("cargo", ["test", "--locked", "--no-run", "--quiet"]),
]);

say("Testing the core");
await run("cargo", ["test", "--locked"]);

say("Testing the package");
const tests = readdirSync(join(root, "pkg", "tests")).filter((name) => name.endsWith(".test.mjs"));
await run(process.execPath, [
  "--test",
  `--test-concurrency=${availableParallelism()}`,
  ...tests.map((name) => join("pkg", "tests", name)),
]);

say(`Testing the page in ${browser}`);
await runPackage("@playwright/test", "playwright", ["test", "--config", "web/playwright.config.ts"], {
  REHEARSE_BROWSER: browser,
});
