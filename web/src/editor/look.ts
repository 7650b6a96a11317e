// The editor lives in a shadow root, so its styles are here. The colours are the page's own custom properties.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// CodeMirror's own underline is a data: image, which the Content-Security-Policy refuses.
const underline = (colour: string, style: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline ${style} var(${colour})`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});
const floating = { background: "var(--surface)", color: "var(--text)", borderColor: "var(--line-strong)" };

export const look: Extension = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "13px", color: "var(--text)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
    ".cm-content": { padding: "10px 0" },
    ".cm-line": { wordBreak: "break-all" },
    ".cm-cursor": { borderLeftColor: "var(--text)" },
    ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
      background: "var(--selection)",
    },
    ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none", paddingLeft: "6px" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-lintRange-error": { ...underline("--error", "wavy"), backgroundColor: "var(--error-wash)" },
    ".cm-lintRange-warning": underline("--warning", "wavy"),
    ".cm-lintRange-info": underline("--muted", "dotted"),
    ".cm-tooltip": { ...floating, borderRadius: "6px", maxWidth: "min(460px, 90vw)", overflow: "hidden" },
    ".cm-diagnostic": { font: "13px/1.45 var(--sans)", padding: "8px 10px" },
    ".cm-diagnosticAction": {
      display: "block",
      margin: "6px 0 0",
      background: "var(--accent)",
      color: "var(--on-accent)",
    },
    ".cm-panels, .cm-textfield, .cm-button": floating,
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.propertyName, tags.tagName], color: "var(--code-name)" },
      { tag: [tags.string, tags.attributeValue], color: "var(--code-string)" },
      { tag: [tags.keyword, tags.attributeName], color: "var(--code-function)" },
      { tag: [tags.number, tags.atom, tags.character], color: "var(--code-number)" },
      { tag: [tags.comment, tags.processingInstruction], color: "var(--muted)", fontStyle: "italic" },
    ]),
  ),
];
