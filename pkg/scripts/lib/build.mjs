import { rmSync } from "node:fs";
import { join } from "node:path";
import { root, run, runPackage, say } from "./run.mjs";
import { ensurePackages, ensureWasmTarget, wasmTarget } from "./toolchain.mjs";

/** Writes `pkg/dist`: the wasm with its bindings, the API, and the static site. */
export function build() {
  ensurePackages();
  ensureWasmTarget();

  say("Compiling the core to WebAssembly (the first time takes a few minutes)");
  const target = ["--locked", "--target-dir", "target"];
  run("cargo", ["build", ...target, "--release", "--target", wasmTarget]);

  say("Writing its bindings with wasm-bindgen");
  rmSync(join(root, "pkg", "dist"), { recursive: true, force: true });
  const wasm = `target/${wasmTarget}/release/rehearse.wasm`;
  run("cargo", ["run", ...target, "--package", "rehearse-bindgen", "--", wasm, "pkg/dist/wasm"]);

  say("Building the API and the site");
  runPackage("typescript", "tsc", ["--project", "pkg"]);
  runPackage("vite", "vite", ["build", "--config", "web/vite.config.ts"]);
}
