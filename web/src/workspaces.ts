// Everything that the person has made. The shown session is copied here as it changes, so opening another loses nothing.
import { effect, signal } from "@preact/signals";
import type { View } from "./core/messages";
import type { Session } from "./session";
import { answer, session, workspaceId } from "./state";
import { plain } from "./ui/Prose";
import { removals } from "./undo/removals";

export interface SavedWorkspace {
  id: string;
  /** What the person calls it. It is no part of the session, so no link carries it. */
  name?: string;
  /** When its files or options last changed, in milliseconds since 1970. */
  editedAt: number;
  /** Its first resources or services and its last verdict, to know it by. */
  summary: string;
  session: Session;
}

const [mostSubjects, longestSummary] = [3, 200];

/** The last edited first. */
export const savedWorkspaces = signal<SavedWorkspace[]>([]);

export const findSaved = (id: string | null | undefined): SavedWorkspace | undefined =>
  savedWorkspaces.peek().find((saved) => saved.id === id);

export function keep(saved: SavedWorkspace): void {
  const others = savedWorkspaces.peek().filter(({ id }) => id !== saved.id);
  savedWorkspaces.value = [saved, ...others].sort((left, right) => right.editedAt - left.editedAt);
}

export function forget(id: string): void {
  savedWorkspaces.value = savedWorkspaces.peek().filter((saved) => saved.id !== id);
}

function summaryOf({ picture, verdict }: View): string {
  const names =
    picture?.grid?.services.map(({ name }) => name) ?? picture?.orders[0]?.cards.map(({ title }) => title) ?? [];
  const subjects = names.slice(0, mostSubjects).join(", ") + (names.length > mostSubjects ? ", …" : "");
  return plain(`${subjects && `${subjects} · `}${verdict.headline}: ${verdict.detail}`).slice(0, longestSummary);
}

effect(() => {
  const [id, shown, view] = [workspaceId.value, session.value, answer.value?.view];
  if (!id) return;
  const kept = findSaved(id);
  const isBlank = !shown.files.some(({ text }) => /\S/.test(text));
  if (isBlank && !kept?.name && !removals.value.some((removal) => removal.workspaceId === id)) return forget(id);
  const summary = view ? summaryOf(view) : (kept?.summary ?? "");
  if (kept?.session === shown && kept.summary === summary) return;
  const isSame = kept?.session.files === shown.files && kept.session.options === shown.options;
  keep({ id, name: kept?.name, editedAt: isSame ? kept.editedAt : Date.now(), summary, session: shown });
});
