// The format of a page in `crate/help`: a title, prose, an example that fails, and that example fixed.
import { Lexer } from "marked";

/** @import { Token } from "marked" */

/**
 * Texts by file name. One that is named `options` is the workspace's options.
 * @typedef {Map<string, string>} Example
 */

/**
 * @typedef {object} HelpPage
 * @property {(Token | Example)[]} blocks the whole page
 * @property {string[]} paragraphs the prose before the first heading below the title
 * @property {Example[]} examples
 */

/**
 * A run of code blocks that name a file after their language, as in "json template.json", is an example. A later
 * example gives only the files that differ from the one before.
 * @param {string} markdown
 * @returns {HelpPage}
 */
export function parseHelpPage(markdown) {
  /** @type {(Token | Example)[]} */
  const blocks = [];
  /** @type {Example[]} */
  const examples = [];
  const tokens = Lexer.lex(markdown).filter(({ type }) => type !== "space");
  for (const token of tokens) {
    const name = token.type === "code" && /^\S+ +(.+)/.exec(token.lang ?? "")?.[1];
    if (!name) {
      blocks.push(token);
      continue;
    }
    const last = blocks.at(-1);
    const example = last instanceof Map ? last : new Map(examples.at(-1));
    if (example !== last) for (const list of [blocks, examples]) list.push(example);
    example.set(name, `${token.text}\n`);
  }
  const end = tokens.findIndex(({ type }, index) => index > 0 && type === "heading");
  return { blocks, paragraphs: tokens.slice(1, end).map(({ raw }) => raw.trim()), examples };
}
