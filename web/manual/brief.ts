import { Lexer } from "marked";
import type { Brief } from "../src/answer/HelpPage.tsx";
import { withExamples } from "./examples.ts";
import type { Page } from "./sources.ts";

/** A help page's title, its opening prose and its first example, which is the one that fails. */
export function briefOf(page: Page): Brief {
  const blocks = withExamples(Lexer.lex(page.markdown), page);
  const end = blocks.findIndex((block, index) => index > 0 && (block instanceof Map || block.type === "heading"));
  const paragraphs = blocks.slice(1, end).flatMap((block) => (block instanceof Map ? [] : block.raw.trim()));
  const { options = "{}", ...texts } = Object.fromEntries(blocks.find((block) => block instanceof Map) ?? []);
  const files = Object.entries(texts).map(([name, text]) => ({ name, text }));
  return { title: page.title, paragraphs, fails: { files, options: JSON.parse(options) } };
}
