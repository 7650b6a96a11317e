import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const deepestIndent = 24;

function hangingIndents({ viewportLineBlocks, state }: EditorView): DecorationSet {
  const indented = viewportLineBlocks.map(({ from }) => {
    // Tab stops count from the padded edge, so a line that starts with a tab is left to hang by a little.
    const indent = Math.min(state.doc.lineAt(from).text.search(/[^ ]|$/), deepestIndent) + 2;
    const style = `padding-left: calc(${indent}ch + 6px); text-indent: -${indent}ch`;
    return Decoration.line({ attributes: { style } }).range(from);
  });
  return Decoration.set(indented);
}

/** Long lines wrap, so that no underline is out of sight, and their rest hangs under their own indentation. */
export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(hangingIndents)];
