// Reads what an element's attributes and children say it is to show.
import type { Content } from "./messages";

/** Each file's path from the folder that holds them all, so that links between them hold. */
function namesOf(urls: URL[]): string[] {
  const paths = urls.map(({ pathname }) => pathname.split("/").map(decodeURIComponent));
  const isCommon = (depth: number): boolean =>
    paths.every((path) => depth < path.length - 1 && path[depth] === paths[0]?.[depth]);
  let depth = 0;
  while (paths.length > 0 && isCommon(depth)) depth++;
  return paths.map((path) => path.slice(depth).join("/"));
}

async function fetched(url: URL, name: string): Promise<File> {
  const response = await fetch(url).catch(() => {
    throw new Error(
      `${url} could not be fetched. Check your connection; if it is on another origin, that must allow it by CORS`,
    );
  });
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return new File([await response.blob()], name);
}

/** Without the blank lines around it, and the indentation that only the host's markup gave it. */
function dedented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return `${lines.map((line) => line.slice(margin)).join("\n")}\n`;
}

export async function contentOf(element: Element): Promise<Content> {
  const link = element.getAttribute("link");
  if (link) return { link: link.includes("#") ? link : `#${link}` };
  try {
    const urls = (element.getAttribute("src")?.match(/\S+/g) ?? []).map((url) => new URL(url, document.baseURI));
    const names = namesOf(urls);
    const remote = await Promise.all(urls.map((url, index) => fetched(url, names[index] ?? "")));
    const inline = [...element.querySelectorAll<HTMLElement>("[data-file]")].map(
      (child) => new File([dedented(child.textContent)], child.dataset.file ?? ""),
    );
    return { files: [...remote, ...inline], options: element.getAttribute("options") };
  } catch (error) {
    return { failure: (error as Error).message };
  }
}
