// Renders a page's Markdown, with its examples as live embeds and its links turned to the site's pages.
import { posix } from "node:path";
import { Marked, type Token, type Tokens } from "marked";
import { namesIn, type Page, textOf } from "./sources.ts";

export const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Texts by file name. One that is named `options` is the workspace's options. */
type Files = Map<string, string>;

/** The files are plain text inside the element, which is what shows where it cannot run. */
function embed(files: Files): Tokens.HTML {
  const options = files.get("options");
  const listings = [...files].map(([name, text]) => {
    const mark = name === "options" ? "" : ` data-file="${escaped(name)}"`;
    return `<figure><figcaption>${escaped(name)}</figcaption><pre tabindex="0"${mark}>${escaped(text)}</pre></figure>`;
  });
  const text = `<rehearse-playground${options ? ` options="${escaped(options)}"` : ""}>${listings.join("")}</rehearse-playground>\n`;
  return { type: "html", block: true, pre: false, raw: "", text };
}

function galleryExample(folder: string): Files {
  const { options, first } = JSON.parse(textOf(`${folder}/example.json`));
  const names = namesIn(folder).filter((name) => name !== "example.json");
  const files: Files = new Map(
    [...(first ? [first] : []), ...names].map((name) => [name, textOf(`${folder}/${name}`)]),
  );
  return options ? files.set("options", JSON.stringify(options)) : files;
}

/**
 * Two things become embeds: a run of code blocks that name their files, as in "```json template.json", and a paragraph
 * that is only a link to a folder in `web/examples`. Under the heading "Mended", files replace those of the last embed.
 */
function withEmbeds(tokens: Token[], page: Page): Token[] {
  const fileName = (token: Token | undefined): string | undefined =>
    token?.type === "code" ? /^(?:\S+ +|(?=options$))(\S.*)$/.exec(token.lang ?? "")?.[1] : undefined;
  const blocks = tokens.filter(({ type }) => type !== "space");
  let [files, heading]: [Files, string] = [new Map(), ""];
  return blocks.flatMap((token, index): Token[] => {
    const [name, only] = [fileName(token), token.type === "paragraph" && token.tokens?.length === 1 && token.tokens[0]];
    if (token.type === "heading") heading = token.text;
    if (only && only.type === "link" && sourceOf(only.href, page).startsWith("web/examples/"))
      return [embed(galleryExample(sourceOf(only.href, page)))];
    if (name === undefined) return [token];
    if (!fileName(blocks[index - 1]) && heading !== "Mended") files = new Map();
    files.set(name, (token as Tokens.Code).text);
    return fileName(blocks[index + 1]) ? [] : [embed(files)];
  });
}

const sourceOf = (href: string, { source }: Page): string => posix.join(source.replace(/[^/]*$/, ""), href);

export const hrefTo = (target: string, from: Page): string => posix.relative(posix.dirname(from.path), target);

/** As GitHub makes it, so that one link serves both. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

export function rendered(page: Page, pages: Page[]): string {
  const marked = new Marked({
    renderer: {
      heading({ depth, text, tokens }) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        const words = this.parser.parseInline(tokens).replace(/<\/?a\b[^>]*>/g, "");
        const [path = "", anchor] = href.split(/(?=#)/);
        if (/^(#|\w+:)/.test(href)) return `<a href="${escaped(href)}">${words}</a>`;
        // What is only in the repository cannot be linked to.
        const target = pages.find(
          ({ source }) => source.replace(/\/$/, "") === sourceOf(path, page).replace(/\/$/, ""),
        );
        return target ? `<a href="${hrefTo(target.path, page)}${anchor ?? ""}">${words}</a>` : words;
      },
      codespan({ text }) {
        const help = pages.find(({ path }) => path === `help/${text}.html` && path !== page.path && text !== "index");
        return help ? `<a href="${hrefTo(help.path, page)}"><code>${text}</code></a>` : false;
      },
      code: ({ text }) => `<pre tabindex="0">${escaped(text)}</pre>\n`,
      image: ({ href, text }) => `<img src="${escaped(posix.basename(href))}" alt="${escaped(text)}">`,
    },
  });
  // A wide table scrolls, which the keyboard must be able to do too.
  return marked.parser(withEmbeds(marked.lexer(page.markdown), page)).replaceAll("<table>", '<table tabindex="0">');
}
