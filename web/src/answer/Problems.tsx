import type { JSX } from "preact";
import type { Label, Problem, Span, WorkspaceFile } from "../core/messages";
import { linesIn } from "../editor/positions";
import { Prose } from "../Prose";
import { answer, applyFix, reveal } from "../state";
import { SeverityIcon } from "./SeverityIcon";

const longestExcerpt = 90;
const mostOpen = 3;

type Locate = (span: Span) => { place: string; excerpt: string };

function locator(files: WorkspaceFile[]): Locate {
  const lines = new Map<string, (offset: number) => number>();
  return ({ file, start, end }) => {
    const text = files.find(({ name }) => name === file)?.text ?? "";
    const lineOf = lines.get(file) ?? linesIn(text);
    lines.set(file, lineOf);
    const excerpt =
      text.slice(start, Math.min(end, start + longestExcerpt)) + (end - start > longestExcerpt ? "…" : "");
    return { place: files.length > 1 ? `${file}:${lineOf(start)}` : `line ${lineOf(start)}`, excerpt };
  };
}

function Cause({ label, locate }: { label: Label; locate: Locate }): JSX.Element {
  const { place, excerpt } = locate(label.span);
  return (
    <li>
      <button type="button" class="place" onClick={() => reveal(label.span)}>
        <span class="where">{place}</span>
        <code>{excerpt}</code>
      </button>
      <Prose text={label.message} />
    </li>
  );
}

function ProblemEntry({ problem, isOpen, locate }: { problem: Problem; isOpen: boolean; locate: Locate }): JSX.Element {
  const { severity, code, message, labels, notes, fixes, azureCode } = problem.diagnostic;
  return (
    <details class={`problem ${severity}`} open={isOpen}>
      <summary>
        <SeverityIcon kind={severity} />
        <span>
          <Prose text={message} />
        </span>
      </summary>
      <ul class="causes">
        {labels.map((label, index) => (
          <Cause key={index} label={label} locate={locate} />
        ))}
      </ul>
      {fixes.length > 0 && (
        <p class="fixes">
          {fixes.map((fix, index) => (
            <button type="button" key={index} class={index === 0 ? "fix best" : "fix"} onClick={() => applyFix(fix)}>
              <Prose text={fix.title} />
            </button>
          ))}
        </p>
      )}
      {notes.map((note, index) => (
        <p key={index} class="note-text">
          <Prose text={note} />
        </p>
      ))}
      <p class="codes">
        {code}
        {azureCode &&
          ` · ${problem.isReportedByAzure ? "Azure stops at this one, with" : "Azure's code:"} ${azureCode}`}
      </p>
    </details>
  );
}

export function Problems(): JSX.Element | null {
  if (!answer.value?.view.problems.length) return null;
  const { problems } = answer.value.view;
  const locate = locator(answer.value.question.workspace.files);
  return (
    <section class="problems" aria-label="Problems">
      {problems.map((problem, index) => (
        <ProblemEntry
          key={`${index} ${problem.diagnostic.code}`}
          problem={problem}
          isOpen={index < mostOpen && problem.diagnostic.severity !== "note"}
          locate={locate}
        />
      ))}
    </section>
  );
}
