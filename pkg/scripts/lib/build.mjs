import { rmSync } from "node:fs";
import { join } from "node:path";
import { root, run, runPackage, say } from "./run.mjs";
import { ensurePackages, ensureWasmTarget, wasmTarget } from "./toolchain.mjs";

/** The package has the whole core. The small one is the site's alone; see `crate/src/edition.rs`. */
const editions = [
  { profile: "release", features: [], folder: "pkg/dist/wasm" },
  { profile: "small", features: ["--no-default-features"], folder: "target/small-edition" },
];

/** Writes `pkg/dist`: the wasm with its bindings, the API, and the static site. */
export function build() {
  ensurePackages();
  ensureWasmTarget();

  say("Compiling the core to WebAssembly (the first time takes a few minutes)");
  const target = ["--locked", "--target-dir", "target"];
  for (const { profile, features } of editions)
    run("cargo", ["build", ...target, "--profile", profile, ...features, "--target", wasmTarget]);

  say("Writing its bindings with wasm-bindgen");
  rmSync(join(root, "pkg", "dist"), { recursive: true, force: true });
  for (const { profile, folder } of editions)
    run("cargo", [
      "run",
      ...target,
      "--package",
      "rehearse-bindgen",
      "--",
      `target/${wasmTarget}/${profile}/rehearse.wasm`,
      folder,
    ]);

  say("Building the API and the site");
  runPackage("typescript", "tsc", ["--project", "pkg"]);
  runPackage("vite", "vite", ["build", "--config", "web/vite.config.ts"]);
}
