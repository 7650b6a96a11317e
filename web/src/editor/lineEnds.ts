// The editor knows one kind of line break. This keeps each line's own end beside it, through edits and their undoing.
import { invertedEffects } from "@codemirror/commands";
import { type EditorState, type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";

const spellings = ["\n", "\r\n", "\r"];

/** One digit for each line break: its place in `spellings`. */
type Ends = string;

const endsOf = (text: string): Ends => (text.match(/\r\n?|\n/g) ?? []).map((end) => spellings.indexOf(end)).join("");

/** A new line ends as the line in which it was made. */
function edited(ends: Ends, { changes, startState: { doc } }: Transaction): Ends {
  let [result, done] = ["", 0];
  changes.iterChanges((from, to, _from, _to, inserted) => {
    const first = doc.lineAt(from).number - 1;
    result += ends.slice(done, first) + (ends[first] ?? ends.at(-1) ?? "0").repeat(inserted.lines - 1);
    done = doc.lineAt(to).number - 1;
  });
  return result + ends.slice(done);
}

const setEnds = StateEffect.define<Ends>();

const field = StateField.define<Ends>({
  create: () => "",
  update: (ends, transaction) =>
    transaction.effects.findLast((effect) => effect.is(setEnds))?.value ?? edited(ends, transaction),
});

const undoing = invertedEffects.of(({ docChanged, startState }) =>
  docChanged ? [setEnds.of(startState.field(field))] : [],
);

export const lineEnds = (text: string): Extension => [field.init(() => endsOf(text)), undoing];

/** For a transaction that makes the editor hold `text`. */
export const takeLineEnds = (text: string): StateEffect<Ends> => setEnds.of(endsOf(text));

export function fileText(state: EditorState): string {
  const ends = state.field(field);
  let end = "";
  const spelt = (line: string, index: number): string => {
    const wanted = spellings[Number(ends[index] ?? 0)] as string;
    // A CR and an LF with nothing between them would be read as one line end.
    end = !line && end === "\r" && wanted === "\n" ? "\r\n" : wanted;
    return index < state.doc.lines - 1 ? line + end : line;
  };
  return state.doc.toJSON().map(spelt).join("");
}
