import { build } from "./lib/build.mjs";
import { runPackage, say } from "./lib/run.mjs";

await build();
say("Serving the playground; Ctrl+C stops it");
await runPackage("vite", "vite", ["preview", "--config", "web/vite.config.ts", ...process.argv.slice(2)]);
