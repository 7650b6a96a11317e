// npm runs this before it packs or installs from git, which both need the build, and also after any install in a checkout.
import { spawnSync } from "node:child_process";
import { join, relative } from "node:path";
import { root } from "./lib/run.mjs";

const { npm_command = "", npm_config_ignore_scripts, INIT_CWD = root } = process.env;
const isOwnInstall = !["pack", "publish", "link"].includes(npm_command) && relative(root, INIT_CWD) === "";

if (!isOwnInstall && npm_config_ignore_scripts !== "true") {
  // All output goes to standard error, as scripts read the tarball's name from `npm pack`.
  const { status } = spawnSync(process.execPath, [join(root, "pkg", "scripts", "build.mjs")], {
    stdio: ["ignore", 2, 2],
  });
  process.exitCode = status ?? 1;
}
