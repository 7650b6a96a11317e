// Everything that the person has made. The shown session is copied here as it changes, so opening another loses nothing.
import { effect, signal } from "@preact/signals";
import type { Session } from "./session";
import { answer, session, workId } from "./state";
import { plain } from "./ui/Prose";
import { removals } from "./undo/removals";

export interface Work {
  id: string;
  /** When its files or options last changed, in milliseconds since 1970. */
  editedAt: number;
  /** Its last verdict, to know it by. */
  summary: string;
  session: Session;
}

const longestSummary = 160;

/** The last edited first. */
export const works = signal<Work[]>([]);

export const findWork = (id: string | null | undefined): Work | undefined =>
  works.peek().find((work) => work.id === id);

export function keep(work: Work): void {
  const others = works.peek().filter(({ id }) => id !== work.id);
  works.value = [work, ...others].sort((left, right) => right.editedAt - left.editedAt);
}

export function forget(id: string): void {
  works.value = works.peek().filter((work) => work.id !== id);
}

effect(() => {
  const [id, shown, verdict] = [workId.value, session.value, answer.value?.view.verdict];
  if (!id) return;
  const isBlank = !shown.files.some(({ text }) => /\S/.test(text));
  if (isBlank && !removals.value.some((removal) => removal.workId === id)) return forget(id);
  const kept = findWork(id);
  const summary = verdict ? plain(`${verdict.headline}: ${verdict.detail}`).slice(0, longestSummary) : kept?.summary;
  if (kept?.session === shown && kept.summary === summary) return;
  const isSame = kept?.session.files === shown.files && kept.session.options === shown.options;
  keep({ id, editedAt: isSame ? kept.editedAt : Date.now(), summary: summary ?? "", session: shown });
});
