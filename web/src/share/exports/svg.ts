// Builds SVG text that stands on its own: light colours, common fonts, and no style sheet or script.
import { inert } from "../../../../pkg/src/print/text.js";

export const colours = {
  ground: "#f6f7f9",
  surface: "#ffffff",
  text: "#1b2130",
  muted: "#566072",
  line: "#c2c8d3",
  arrow: "#8791a3",
  frame: "#eaeff9",
  error: "#bd2029",
  warning: "#8a5700",
};
export const titleFont = {
  "font-family": "ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace",
  "font-size": 12,
  "font-weight": 600,
};

const margin = 20;

type Attributes = Record<string, string | number | false | undefined>;

/** XML has no way to write the characters that become U+FFFD. */
export const escaped = (text: string): string =>
  inert(text)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** `children` are markup; text must go through `escaped`. */
export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined && value !== false);
  return `<${name}${given.map(([key, value]) => ` ${key}="${escaped(String(value))}"`).join("")}>${children.join("")}</${name}>`;
}

export const text = (words: string, x: number, y: number, attributes: Attributes = {}): string =>
  element("text", { x, y, ...attributes }, escaped(words));

/** Cut to at most `length` characters, with an ellipsis. */
export function fitted(words: string, length: number): string {
  const characters = [...words];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : words;
}

export function picture(title: string, size: { width: number; height: number }, parts: string[]): string {
  const [width, height] = [Math.ceil(size.width) + 2 * margin, Math.ceil(size.height) + 2 * margin];
  const font = { "font-family": "system-ui, 'Segoe UI', 'Liberation Sans', sans-serif", "font-size": 11 };
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      fill: colours.text,
      ...font,
    },
    element("title", {}, escaped(title)),
    element("rect", { width, height, fill: colours.ground }),
    element("g", { transform: `translate(${margin} ${margin})` }, `\n${parts.join("\n")}\n`),
  );
}
