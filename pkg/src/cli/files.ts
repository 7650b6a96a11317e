// Reads files and folders from the disk.
import { createReadStream, readdirSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { analyze, fileKind } from "../core.js";
import { isSkippedFolder, isWorthReading } from "../folders.js";
import { mostBytes } from "../link/error.js";
import { WrongCall } from "./call.js";
import type { Progress } from "./terminal.js";

export interface DiskFile {
  path: string;
  text: string;
}

function unreadable(path: string, error: unknown): WrongCall {
  const { code, errno = 0, message } = error as NodeJS.ErrnoException;
  // The Azure CLI takes several values after one flag, and such a value may be a secret.
  const [, name] = (code === "ENOENT" && /^([^=/\\]+)=/.exec(path)) || [];
  if (name) return new WrongCall(`there is no file ${name}=…; write --parameters before each NAME=VALUE`);
  return new WrongCall(`cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
}

/** A byte order mark is followed, so UTF-16 from PowerShell reads as well as UTF-8. */
export async function readText(path: string, stream: Readable = createReadStream(path)): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > mostBytes.files) throw new Error(`it is larger than ${mostBytes.files >> 20} MB`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  return legacyHookDecode(Buffer.concat(chunks));
}

export function status(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Links to files are followed, and links to folders are not, as they may lead in a circle. */
function pathsUnder(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((left, right) =>
      left.name < right.name ? -1 : 1,
    );
    return entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return isSkippedFolder(entry.name) ? [] : pathsUnder(path);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
    });
  } catch (error) {
    throw error instanceof WrongCall ? error : unreadable(folder, error);
  }
}

/**
 * Foreign is, say, a package.json, or a Settings.xml with passwords that must not get into a link.
 * Doubtful is JSON that would be read as a template although it has no template's header, as a saved report would.
 */
function standing({ path, text }: DiskFile): "sure" | "doubtful" | "foreign" {
  if (/\.(tf|tfvars|hcl)(\.json)?$/i.test(path) || /"\$schema"\s*:\s*"[^"]*deployment/i.test(text)) return "sure";
  const { diagnostics, deployments } = analyze({ files: [{ name: basename(path), text }], options: { values: false } });
  const has = (wanted: string): boolean => diagnostics.some(({ code }) => code === wanted);
  const isPassedOver = /\.xml$/i.test(path) && has("file-passed-over");
  // A broken manifest is passed over too, and so is an application parameter file while it is alone.
  const isOtherXml = isPassedOver && !has("xml-syntax") && !fileKind(text)?.isWhole;
  if (has("unsupported-input") || isOtherXml) return "foreign";
  return deployments.length > 0 && !/"contentVersion"/i.test(text) ? "doubtful" : "sure";
}

/** The files of kinds that Rehearse reads, and the paths of all others. */
export async function readFolder(folder: string, progress: Progress): Promise<{ found: DiskFile[]; others: string[] }> {
  const paths = pathsUnder(folder);
  const files: Record<ReturnType<typeof standing>, DiskFile[]> = { sure: [], doubtful: [], foreign: [] };
  for (const [done, path] of paths.entries()) {
    if (!isWorthReading(basename(path))) continue;
    const file = { path, text: await readText(path) };
    files[standing(file)].push(file);
    progress.tell("Reading", done + 1, paths.length);
  }
  const found = files.sure.length > 0 ? files.sure : files.doubtful;
  const taken = new Set(found.map(({ path }) => path));
  return { found, others: paths.filter((path) => !taken.has(path)) };
}
