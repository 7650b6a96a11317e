import { defineConfig } from "@playwright/test";

// Under a sub-path, as a static host may serve it.
const [port, base] = [Number(process.env.REHEARSE_TEST_PORT ?? 4719), "/some/sub-path/"];
const url = `http://127.0.0.1:${port}${base}`;

/** A full browser starts two renderers for its address bar in every test, which doubles the cost of one. */
const addressBar = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "AimEnabled"];
/** Playwright turns these off too, but only the last `--disable-features` counts. */
const interfering = [
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];
const args = [
  "--disable-quic",
  `--disable-features=${[...addressBar, ...interfering, "SpareRendererForSitePerProcess"]}`,
  // No page lives long enough to repay the optimising of its wasm.
  "--js-flags=--liftoff-only",
];

export default defineConfig({
  testDir: "tests",
  outputDir: "../test-results",
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: "100%",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: url,
    // Or the server would compress the whole site again for each test.
    extraHTTPHeaders: { "Accept-Encoding": "identity" },
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: process.env.REHEARSE_BROWSER, args },
  },
  webServer: {
    command: `node ../node_modules/vite/bin/vite.js preview --host 127.0.0.1 --port ${port} --strictPort --base ${base}`,
    url,
  },
});
