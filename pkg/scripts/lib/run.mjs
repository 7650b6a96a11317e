// Runs other programs, without a shell, so that the scripts work alike on Linux, macOS and Windows.
// These scripts run before any package is installed, so they are JavaScript with types in comments.
import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
// When one step fails, those beside it stop too.
process.on("exit", () => {
  for (const child of running) child.kill();
});

/** @param {string} message */
export function say(message) {
  console.log(`\n> ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * Shows the program's output, and tells whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [environment] added to the present one
 * @returns {Promise<boolean>}
 */
export function attempt(program, args, environment = {}) {
  const child = spawn(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...environment } });
  running.add(child);
  return new Promise((resolve) => {
    child.on("error", () => resolve(false));
    child.on("exit", (status) => resolve(status === 0));
  }).finally(() => running.delete(child));
}

/**
 * As `attempt`, but a failure ends the script.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [environment]
 */
export async function run(program, args, environment) {
  if (!(await attempt(program, args, environment))) fail(`Failed: ${program} ${args.join(" ")}`);
}

/**
 * What the program prints; undefined if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * Runs the command of an installed npm package.
 * @param {string} name
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [environment]
 */
export function runPackage(name, command, args, environment) {
  const folder = join(root, "node_modules", name);
  /** @type {{ bin: Record<string, string> }} */
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return run(process.execPath, [join(folder, bin[command] ?? command), ...args], environment);
}
