import { fileURLToPath } from "node:url";
import { build, type Plugin } from "vite";

/** Adds `embed.js` to the site. It is a classic script, because a module from another origin would need CORS. */
export function embedScript(): Plugin {
  const entry = fileURLToPath(new URL("src/embed/element.ts", import.meta.url));
  return {
    name: "embed-script",
    async generateBundle() {
      const built = await build({
        configFile: false,
        publicDir: false,
        logLevel: "warn",
        build: { write: false, target: "es2022", lib: { entry, formats: ["iife"], name: "rehearse" } },
      });
      for (const bundle of [built].flat())
        if ("output" in bundle) this.emitFile({ type: "asset", fileName: "embed.js", source: bundle.output[0].code });
    },
  };
}
