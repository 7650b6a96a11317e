import { rmSync } from "node:fs";
import { join } from "node:path";
import { root, run, runPackage, say } from "./run.mjs";
import { ensurePackages, ensureWasmTarget, wasmTarget } from "./toolchain.mjs";

const core = ["--release", "--target", wasmTarget, "--package", "rehearse-wasm"];

/** It runs for only seconds, so it is not optimised. */
const bindgenProfile = ['inherits="release"', "opt-level=0", 'package."*".opt-level=0', 'lto="off"', "codegen-units=4"];
/** Cargo locks a target folder, so only with one of its own can this be built beside the core. */
const bindgen = [
  ...["--locked", "--package", "rehearse-bindgen", "--target-dir", "target/bindgen", "--profile", "bindgen"],
  ...bindgenProfile.map((setting) => `--config=profile.bindgen.${setting}`),
];

/** Writes `pkg/dist`: the wasm with its bindings, the API, and the static site. `--no-build` keeps what is there. */
export async function build() {
  if (process.argv.includes("--no-build")) return;
  await ensureWasmTarget();

  say("Compiling the core to WebAssembly (the first time takes a few minutes)");
  await Promise.all([
    ensurePackages(),
    run("cargo", ["build", "--locked", "--target-dir", "target", ...core]),
    // One job, to leave the core's build the greater share: it takes longer, and ends on one processor.
    run("cargo", ["build", "--quiet", "--jobs=1", ...bindgen]),
  ]);

  say("Writing its bindings with wasm-bindgen");
  rmSync(join(root, "pkg", "dist"), { recursive: true, force: true });
  const wasm = `target/${wasmTarget}/release/rehearse_wasm.wasm`;
  await run("cargo", ["run", "--quiet", ...bindgen, "--", wasm, "pkg/dist/wasm"]);

  say("Building the API and the site");
  await runPackage("typescript", "tsc", ["--project", "pkg"]);
  await runPackage("vite", "vite", ["build", "--config", "web/vite.config.ts"]);
}
