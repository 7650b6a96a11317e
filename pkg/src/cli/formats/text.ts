import type { Severity } from "../../core.js";
import { printed } from "../../print/diagnostic.js";
import { counted, inert } from "../../print/text.js";
import { painter } from "../terminal.js";
import type { Format, Result } from "./result.js";

const paint = painter(process.stdout);

function summary({ report, workspace, verdict }: Result): string {
  const count = (wanted: Severity): number => report.diagnostics.filter(({ severity }) => severity === wanted).length;
  const [errors, warnings] = [count("error"), count("warning")];
  const colour = errors > 0 ? "red" : warnings > 0 ? "yellow" : "green";
  const files = counted(workspace.files.length, "file");
  const totals = `${counted(errors, "error")} and ${counted(warnings, "warning")} in ${files}`;
  if (!verdict) return paint(totals, "bold", colour);
  const { headline, detail } = verdict;
  return `${paint(`${headline}:`, "bold", colour)} ${inert(detail)}\n${totals}`;
}

export const text: Format = (result) => {
  const diagnostics = result.report.diagnostics.map((diagnostic) => printed(diagnostic, { ...result, paint }));
  return [...diagnostics, summary(result)].join("\n\n");
};
