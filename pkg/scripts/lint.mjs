import { build } from "./lib/build.mjs";
import { run, runPackage, say } from "./lib/run.mjs";
import { wasmTarget } from "./lib/toolchain.mjs";

// The type checker needs the types that the build generates from Rust.
await build();

say("Checking the Rust code");
await run("cargo", ["fmt", "--all", "--check"]);
await run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]);
await run("cargo", [
  "clippy",
  "--locked",
  "--target",
  wasmTarget,
  "--package",
  "rehearse-wasm",
  "--",
  "--deny",
  "warnings",
]);

say("Checking the web code");
await runPackage("@biomejs/biome", "biome", ["ci", "--error-on-warnings"]);
await runPackage("typescript", "tsc", ["--project", "."]);
