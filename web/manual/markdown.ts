// Renders a page's Markdown, with its examples as live embeds and its links turned to the site's pages.
import { posix } from "node:path";
import { Marked, type Tokens } from "marked";
import type { Example } from "../../pkg/scripts/lib/help.mjs";
import { blocksOf } from "./examples.ts";
import { type Page, sourceOf } from "./sources.ts";

export const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The files are plain text inside the element, which is what shows where it cannot run. */
function embed(files: Example): Tokens.HTML {
  const options = files.get("options");
  const listings = [...files].map(([name, text]) => {
    const mark = name === "options" ? "" : ` data-file="${escaped(name)}"`;
    return `<figure><figcaption>${escaped(name)}</figcaption><pre tabindex="0"${mark}>${escaped(text)}</pre></figure>`;
  });
  const text = `<rehearse-playground${options ? ` options="${escaped(options)}"` : ""}>${listings.join("")}</rehearse-playground>\n`;
  return { type: "html", block: true, pre: false, raw: "", text };
}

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
  const html = marked.parser(blocksOf(page).map((block) => (block instanceof Map ? embed(block) : block)));
  // A wide table scrolls, which the keyboard must be able to do too.
  return html.replaceAll("<table>", '<table tabindex="0">');
}
