import { defineConfig } from "@playwright/test";

// Under a sub-path, as a static host may serve it.
const [port, base] = [Number(process.env.REHEARSE_TEST_PORT ?? 4719), "/some/sub-path/"];
const url = `http://127.0.0.1:${port}${base}`;

export default defineConfig({
  testDir: "tests",
  outputDir: "../test-results",
  reporter: "list",
  forbidOnly: true,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: process.env.REHEARSE_BROWSER, args: ["--disable-quic"] },
  },
  webServer: {
    command: `node ../node_modules/vite/bin/vite.js preview --host 127.0.0.1 --port ${port} --strictPort --base ${base}`,
    url,
  },
});
