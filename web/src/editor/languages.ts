// Colouring only. The core decides what is an error, so this accepts anything.
import { xml } from "@codemirror/lang-xml";
import { StreamLanguage, type StringStream } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

type Mode = "json" | "comment" | "string" | "expression";

function jsonToken(stream: StringStream, state: { mode: Mode }): string | null {
  if (stream.match(/^"(?:[^"\\]|\\.)*"(?=\s*:)/)) return "propertyName";
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^(?:true|false|null)\b/)) return "atom";
  if (stream.match(/^-?\d[\w.+-]*/)) return "number";
  if (stream.match(/^'[^']*'/)) return "string";
  if (stream.match("/*")) state.mode = "comment";
  else if (stream.match(/^"\[(?!\[)/)) state.mode = "expression";
  else if (stream.next() === '"') state.mode = "string";
  return state.mode === "json" ? null : state.mode === "comment" ? "comment" : "string";
}

function expressionToken(stream: StringStream, state: { mode: Mode }): string | null {
  if (stream.match(/^\]?"/)) state.mode = "json";
  if (state.mode === "json" || stream.match(/^'(?:[^'"\\]|\\.)*'?/)) return "string";
  if (stream.match(/^[A-Za-z_][\w.]*(?=\s*\()/)) return "keyword";
  if (stream.match(/^-?\d+/)) return "number";
  stream.match(/^(?:\w+|\\.|.)/);
  return null;
}

const lenientJson = StreamLanguage.define<{ mode: Mode }>({
  startState: () => ({ mode: "json" }),
  token(stream, state) {
    const { mode } = state;
    if (mode === "json") return jsonToken(stream, state);
    if (mode === "expression") return expressionToken(stream, state);
    if (stream.match(mode === "comment" ? /^.*?\*\// : /^(?:[^"\\]|\\.)*"/)) state.mode = "json";
    else stream.skipToEnd();
    return mode;
  },
  languageData: { commentTokens: { line: "//" } },
});
const xmlLanguage = xml({ autoCloseTags: false });

export const languageOf = (text: string): Extension => (/^\s*</.test(text) ? xmlLanguage : lenientJson);
