import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ensureBrowser } from "./lib/browser.mjs";
import { build } from "./lib/build.mjs";
import { root, run, runPackage, say } from "./lib/run.mjs";
import { ensureWasmTestRunner, wasmTarget } from "./lib/toolchain.mjs";

// First, so that a missing browser is told before minutes of compiling.
const browser = ensureBrowser();
build();

say("Testing the core");
run("cargo", ["test", "--locked"]);

const runner = ensureWasmTestRunner();
say("Testing the WebAssembly boundary");
run("cargo", ["test", "--locked", "--target", wasmTarget, "--test", "boundary"], {
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: runner,
});

say("Testing the package");
const tests = readdirSync(join(root, "pkg", "tests")).filter((name) => name.endsWith(".test.mjs"));
run(process.execPath, ["--test", ...tests.map((name) => join("pkg", "tests", name))]);

say(`Testing the page in ${browser}`);
runPackage("@playwright/test", "playwright", ["test", "--config", "web/playwright.config.ts"], {
  REHEARSE_BROWSER: browser,
});
