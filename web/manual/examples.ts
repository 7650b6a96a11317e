// Finds the examples in a page's Markdown.
import type { Token, Tokens } from "marked";
import { namesIn, type Page, sourceOf, textOf } from "./sources.ts";

/** Texts by file name. One that is named `options` is the workspace's options. */
export type Example = Map<string, string>;

function galleryExample(folder: string): Example {
  const { options, first } = JSON.parse(textOf(`${folder}/example.json`));
  const names = namesIn(folder).filter((name) => name !== "example.json");
  const files: Example = new Map(
    [...(first ? [first] : []), ...names].map((name) => [name, textOf(`${folder}/${name}`)]),
  );
  return options ? files.set("options", JSON.stringify(options)) : files;
}

const fileName = (token: Token | undefined): string | undefined =>
  token?.type === "code" ? /^(?:\S+ +|(?=options$))(\S.*)$/.exec(token.lang ?? "")?.[1] : undefined;

function linkedFolder(token: Token, page: Page): string | undefined {
  const [only, ...others] = token.type === "paragraph" ? (token.tokens ?? []) : [];
  const target = only?.type === "link" && others.length === 0 ? sourceOf(only.href, page) : undefined;
  return target?.startsWith("web/examples/") ? target : undefined;
}

/**
 * Two things are examples: a run of code blocks that name their files, as in "```json template.json", and a paragraph
 * that is only a link to a folder in `web/examples`. Under the heading "Mended", files replace those of the last example.
 */
export function withExamples(tokens: Token[], page: Page): (Token | Example)[] {
  const blocks = tokens.filter(({ type }) => type !== "space");
  let [files, heading]: [Example, string] = [new Map(), ""];
  return blocks.flatMap((token, index): (Token | Example)[] => {
    const [name, folder] = [fileName(token), linkedFolder(token, page)];
    if (token.type === "heading") heading = token.text;
    if (folder) return [galleryExample(folder)];
    if (name === undefined) return [token];
    if (!fileName(blocks[index - 1])) files = new Map(heading === "Mended" ? files : []);
    files.set(name, `${(token as Tokens.Code).text}\n`);
    return fileName(blocks[index + 1]) ? [] : [files];
  });
}
