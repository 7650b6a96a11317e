// Finds a browser for the page's tests. Playwright's own download is not used: an installed one does as well.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, fail, output, say } from "./run.mjs";

/** The headless shell comes first, as it starts a page in half the time. */
const commands = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "microsoft-edge",
];
const macApplications = ["Chromium", "Google Chrome", "Microsoft Edge"];
const windowsPrograms = [
  "Chromium/Application/chrome.exe",
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];

function installed() {
  const { PATH = "", PROGRAMFILES, LOCALAPPDATA } = process.env;
  const windowsFolders = [PROGRAMFILES, process.env["PROGRAMFILES(X86)"], LOCALAPPDATA];
  return [
    ...commands.flatMap((command) => PATH.split(delimiter).map((folder) => join(folder, command))),
    ...macApplications.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...windowsPrograms.flatMap((program) =>
      windowsFolders.flatMap((folder) => (folder ? [join(folder, program)] : [])),
    ),
  ].find((path) => existsSync(path));
}

/** @returns {Promise<string>} the path of Chromium, Chrome or Edge */
export async function ensureBrowser() {
  const named = process.env.REHEARSE_BROWSER;
  if (named) return existsSync(named) ? named : fail(`REHEARSE_BROWSER names ${named}, which does not exist.`);
  if (!installed() && process.getuid?.() === 0 && output("apt-get", ["--version"])) {
    say("Installing Chromium for the page's tests");
    await attempt("apt-get", ["update"]);
    await attempt(
      "apt-get",
      ["install", "--yes", "--no-install-recommends", "chromium-headless-shell", "fonts-liberation"],
      {
        DEBIAN_FRONTEND: "noninteractive",
      },
    );
  }
  return (
    installed() ??
    fail(
      "The page's tests need Chromium, Chrome or Edge. Install one (on Debian: `sudo apt-get install chromium`),\n" +
        "or set REHEARSE_BROWSER to the path of its program.",
    )
  );
}
