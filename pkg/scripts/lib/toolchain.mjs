// Installs what is missing, and does nothing when all is there.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, fail, output, root, run, say } from "./run.mjs";

export const wasmTarget = "wasm32-unknown-unknown";

export async function ensurePackages() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (!(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)))
    fail(`This is Node ${process.versions.node}. The build needs 20.19 or a later 20, or 22.12 or later.`);

  const lock = readFileSync(join(root, "package-lock.json"), "utf8");
  const installedLock = join(root, "node_modules", ".installed-lock.json");
  if (existsSync(installedLock) && readFileSync(installedLock, "utf8") === lock) return;
  say("Installing the npm packages");
  const npm = process.env.npm_execpath ?? fail("Run this through npm, as `npm start`, `npm test` or `npm run build`.");
  // The npm that runs this hands its own settings down, and may be installing globally or only trying.
  const here = ["--prefix", root, "--global=false", "--dry-run=false"];
  await run(process.execPath, [npm, "ci", ...here, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  writeFileSync(installedLock, lock);
}

export async function ensureWasmTarget() {
  const libraries =
    output("rustc", ["--print", "target-libdir", "--target", wasmTarget]) ??
    fail("Rust is not installed, or not on PATH. Get it from https://rustup.rs and open a new terminal.");
  if (existsSync(libraries)) return;
  say("Adding Rust's WebAssembly target");
  if (!(await attempt("rustup", ["target", "add", wasmTarget])))
    fail(`Install Rust's standard library for ${wasmTarget}, and try again.`);
}
