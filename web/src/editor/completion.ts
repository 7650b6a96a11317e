import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Choice, Completions } from "../core/messages";

/** These come first, and go on to offer the names that they can read. */
const readers = ["parameters", "variables", "lambdaVariables"];

/** What a choice inserts before the cursor, and what after it. */
function spelling({ kind, label, detail }: Choice, following: string): [string, string] {
  if (kind !== "function" || following.startsWith("(")) return [label, ""];
  if (readers.includes(label)) return [`${label}('`, "')"];
  return detail === "()" ? [`${label}()`, ""] : [`${label}(`, ")"];
}

function option(choice: Choice): Completion {
  function apply(view: EditorView, _: Completion, from: number, to: number): void {
    const following = view.state.sliceDoc(to, to + 2);
    const [before, after] = spelling(choice, following);
    const passed = choice.kind === "name" && following === "')" ? 2 : 0;
    const selection = { anchor: from + before.length + passed };
    view.dispatch({ changes: { from, to, insert: before + after }, selection, userEvent: "input.complete" });
    if (before.endsWith("'")) startCompletion(view);
  }
  const { label, detail, summary } = choice;
  return { label, detail, info: summary || undefined, boost: readers.includes(label) ? 1 : 0, apply };
}

export function completion(ask: (context: CompletionContext) => Promise<Completions | null | undefined>): Extension {
  async function source(context: CompletionContext): Promise<CompletionResult | null> {
    const found = (context.explicit || context.matchBefore(/[\w.'[]$/)) && (await ask(context));
    return found ? { from: context.pos - found.typed, options: found.choices.map(option), validFor: /^[\w-]*$/ } : null;
  }
  return [autocompletion({ override: [source], icons: false }), keymap.of([{ key: "Tab", run: acceptCompletion }])];
}
