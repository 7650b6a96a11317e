import { foldService } from "@codemirror/language";
import type { Extension, Line, Text } from "@codemirror/state";

const indentOf = (text: string): number => text.search(/\S/);

/** The ends of the more deeply indented lines that follow `line`. */
function* endsUnder(doc: Text, line: Line): Generator<number> {
  const indent = indentOf(line.text);
  if (indent < 0 || line.number === doc.lines) return;
  let end = line.to;
  for (const text of doc.iterLines(line.number + 1)) {
    const own = indentOf(text);
    if (own >= 0 && own <= indent) return;
    end += text.length + 1;
    if (own >= 0) yield end;
  }
}

/** A line folds the more deeply indented ones below it, in any language. */
export const foldingByIndent: Extension = foldService.of(({ doc }, start, from) => {
  const ends = (): Generator<number> => endsUnder(doc, doc.lineAt(start));
  if (ends().next().done) return null;
  // The gutter asks on every key, but only whether there is a fold. Finding its end may take the whole file.
  return {
    from,
    get to(): number {
      return [...ends()].at(-1) ?? from;
    },
  };
});
