import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { retriableChunks } from "./chunks.plugin.ts";
import { embedScript } from "./embed.plugin.ts";
import { manual } from "./manual/plugin.ts";

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  publicDir: "web/public",
  // Relative addresses, so that the site works under any path.
  base: "./",
  plugins: [manual(), embedScript(), retriableChunks()],
  build: {
    outDir: "pkg/dist/site",
    target: "es2022",
    chunkSizeWarningLimit: 600,
    // Every browser that can run the page preloads modules by itself.
    modulePreload: { polyfill: false },
  },
  worker: { format: "es" },
});
