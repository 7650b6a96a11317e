// Finds the examples in a page's Markdown.
import { Lexer, type Token } from "marked";
import { type Example, parseHelpPage } from "../../pkg/scripts/lib/help.mjs";
import type { Brief } from "../src/answer/HelpPage.tsx";
import { namesIn, type Page, sourceOf, textOf } from "./sources.ts";

function galleryExample(folder: string): Example {
  const { options, first } = JSON.parse(textOf(`${folder}/example.json`));
  const names = namesIn(folder).filter((name) => name !== "example.json");
  const files: Example = new Map(
    [...(first ? [first] : []), ...names].map((name) => [name, textOf(`${folder}/${name}`)]),
  );
  return options ? files.set("options", JSON.stringify(options)) : files;
}

/** In a guide, an example is a paragraph that is only a link to a folder in `web/examples`. */
export function blocksOf(page: Page): (Token | Example)[] {
  if (page.source.startsWith("crate/help/")) return parseHelpPage(page.markdown).blocks;
  return Lexer.lex(page.markdown).map((token) => {
    const [only, ...others] = token.type === "paragraph" ? (token.tokens ?? []) : [];
    const target = only?.type === "link" && others.length === 0 ? sourceOf(only.href, page) : undefined;
    return target?.startsWith("web/examples/") ? galleryExample(target) : token;
  });
}

export function briefOf({ title, markdown }: Page): Brief {
  const { paragraphs, examples } = parseHelpPage(markdown);
  const { options = "{}", ...texts } = Object.fromEntries(examples[0] ?? []);
  const files = Object.entries(texts).map(([name, text]) => ({ name, text }));
  return { title, paragraphs, fails: { files, options: JSON.parse(options) } };
}
