// Diagnostics for people, each with the source that it points at.
import { type Diagnostic, type Label, type Severity, view } from "../../core.js";
import { type Colour, inert, painter, width } from "../terminal.js";
import type { Format, Result } from "./result.js";

const paint = painter(process.stdout);
const colours: Record<Severity, Colour> = { error: "red", warning: "yellow", note: "cyan" };
/** Of a long line, the characters that are shown before a label, under it and after it. */
const shown = { before: 48, marked: 96, after: 24 };

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
const start = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);
const end = (text: string, most: number): string => (text.length > most ? `…${text.slice(-most)}` : text);

/** The label's first line, and under it the marks and the message. */
function excerpt({ span, message }: Label, { sources }: Result, mark: string, colour: Colour): [string, string] {
  const { line, column, endLine, endColumn } = sources.place(span);
  const source = sources.line(span.file, line);
  const stop = endLine === line ? endColumn - 1 : source.length;
  const before = inert(end(source.slice(0, column - 1).trimStart(), shown.before));
  const marked = inert(start(source.slice(column - 1, stop), shown.marked));
  const after = stop - column < shown.marked ? inert(start(source.slice(stop), shown.after)) : "";
  const marks = `${mark.repeat(Math.max(1, width(marked)))} ${inert(message)}`.trimEnd();
  return [before + marked + after, " ".repeat(width(before)) + paint(marks, colour)];
}

function describe(diagnostic: Diagnostic, result: Result): string {
  const { severity, code, message, labels, notes, fixes, azureCode } = diagnostic;
  const places = labels.map(({ span }) => result.sources.place(span));
  const margin = " ".repeat(Math.max(1, ...places.map(({ line }) => String(line).length)));
  const lines = [paint(`${severity}[${code}]`, "bold", colours[severity]) + paint(`: ${inert(message)}`, "bold")];
  for (const [index, label] of labels.entries()) {
    const { file, line, column } = result.sources.place(label.span);
    const [source, marks] =
      index === 0 ? excerpt(label, result, "^", colours[severity]) : excerpt(label, result, "-", "blue");
    if (file !== places[index - 1]?.file)
      lines.push(`${paint(`${margin} ┌─`, "dim")} ${inert(file)}:${line}:${column}`);
    lines.push(`${paint(`${String(line).padStart(margin.length)} │`, "dim")} ${source}`);
    lines.push(`${paint(`${margin} │`, "dim")} ${marks}`);
  }
  const footnote = (kind: string, text: string): string =>
    `${paint(`${margin} =`, "dim")} ${paint(`${kind}:`, "bold")} ${inert(text)}`;
  lines.push(...notes.map((note) => footnote("note", note)));
  for (const { title, edits } of fixes) {
    lines.push(footnote("fix", title));
    for (const edit of edits.filter(
      ({ text }) => /\w/.test(text) && !title.includes(text) && !text.trim().includes("\n"),
    )) {
      const where = paint(`line ${result.sources.place(edit).line}:`, "dim");
      lines.push(`${margin}        ${where} ${paint(inert(start(edit.text.replace(/^[,\s]+/, ""), 240)), "green")}`);
    }
  }
  if (azureCode) lines.push(footnote("Azure reports", azureCode));
  return [...lines, footnote("help", result.helpUrl(code))].join("\n");
}

function summary({ report, workspace, isOneProject }: Result): string {
  const count = (wanted: Severity): number => report.diagnostics.filter(({ severity }) => severity === wanted).length;
  const colour = count("error") > 0 ? "red" : count("warning") > 0 ? "yellow" : "green";
  const totals = `${counted(count("error"), "error")} and ${counted(count("warning"), "warning")} in ${counted(workspace.files.length, "file")}`;
  if (!isOneProject) return paint(totals, "bold", colour);
  const { headline, detail } = view(workspace, []).verdict;
  return `${paint(`${headline}:`, "bold", colour)} ${inert(detail)}\n${totals}`;
}

export const text: Format = (result) =>
  [...result.report.diagnostics.map((diagnostic) => describe(diagnostic, result)), summary(result)].join("\n\n");
