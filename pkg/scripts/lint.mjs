import { build } from "./lib/build.mjs";
import { run, runPackage, say } from "./lib/run.mjs";
import { wasmTarget } from "./lib/toolchain.mjs";

// The type checker needs the types that the build generates from Rust.
build();

say("Checking the Rust code");
run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--", "--deny", "warnings"]);
run("cargo", ["clippy", "--locked", "--target", wasmTarget, "--test", "boundary", "--", "--deny", "warnings"]);

say("Checking the web code");
runPackage("@biomejs/biome", "biome", ["ci", "--error-on-warnings"]);
runPackage("typescript", "tsc", ["--project", "."]);
