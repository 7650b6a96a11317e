import { build } from "./lib/build.mjs";
import { runPackage, say } from "./lib/run.mjs";

build();
say("Serving the playground; Ctrl+C stops it");
runPackage("vite", "vite", ["preview", "--config", "web/vite.config.ts", ...process.argv.slice(2)]);
