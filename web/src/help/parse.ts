// Reads a help page from `crate/help/`: a title, prose, and the files of a failing and of a mended example.
import type { Workspace } from "../core/messages";

export interface Help {
  title: string;
  paragraphs: string[];
  fails: Workspace;
  mended: Workspace;
}

/** A file takes the place of one of the same name, and the file `options` is the workspace's options. */
function withFiles(workspace: Workspace, section: string): Workspace {
  const files = new Map(workspace.files.map(({ name, text }) => [name, text]));
  let { options } = workspace;
  for (const [, name = "", text = ""] of section.matchAll(/^```\w+ (.+)\n([\s\S]*?)^```/gm)) {
    if (name === "options") options = JSON.parse(text);
    else files.set(name, text);
  }
  return { files: [...files].map(([name, text]) => ({ name, text })), options };
}

export function parseHelp(source: string): Help {
  const [prose = "", failing = "", mending = ""] = source.split(/^## .*/m);
  const [heading = "", ...paragraphs] = prose.trim().split("\n\n");
  const fails = withFiles({ files: [] }, failing);
  return { title: heading.slice("# ".length), paragraphs, fails, mended: withFiles(fails, mending) };
}
