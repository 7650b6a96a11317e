// A value that is typed in the form goes into the lasting storage only once the core has found it to be no secret. All
// others are kept in the tab's own storage, which outlives a reload and nothing more.
import { effect } from "@preact/signals";
import { core } from "../core/client";
import type { Workspace } from "../core/messages";
import { isSecret, noteVerdict, type Typed, withSecretsNamed } from "../secretVerdicts";
import type { Session } from "../session";
import { workspace, workspaceId } from "../state";
import { findSaved, keep, type SavedWorkspace } from "../workspaces";
import { fromJson, toJson } from "./format";

/** What the tab keeps of a workspace. Services, nodes and old keys go by names, which may be made from the typed values. */
interface Withheld {
  typed: Typed[];
  choices: Pick<Session, "selected" | "selectedNode" | "toggled">;
}

const keyPrefix = "rehearse.typed.";
const pauseMs = 100;

/** The ids of the workspaces that this tab has edited. */
const edited = new Set<string>();

const typedIn = (saved: SavedWorkspace | undefined): Typed[] => Object.entries(saved?.session.options.parameters ?? {});

function withParts(saved: SavedWorkspace, { typed, choices }: Withheld): SavedWorkspace {
  const parameters = typed.length > 0 ? Object.fromEntries(typed) : undefined;
  const options = { ...withSecretsNamed(saved.session.options), parameters };
  return { ...saved, session: { ...saved.session, ...choices, options } };
}

/**
 * Keeps the secrets for this tab, and gives the rest of the workspace. `readStored` gives it as lasting storage has it.
 * An earlier release stored secrets there too, and those stay until the first edit, so that it opens whole.
 */
export function withholdSecrets(saved: SavedWorkspace, readStored: () => SavedWorkspace | undefined): SavedWorkspace {
  const typed = typedIn(saved);
  const stored = typed.length > 0 ? readStored() : undefined;
  if (saved.editedAt !== stored?.editedAt) edited.add(saved.id);
  const alreadyStored = new Set(typedIn(stored).map(toJson));
  const lasts = (entry: Typed): boolean => {
    const [isStored, verdict] = [alreadyStored.has(toJson(entry)), isSecret(entry)];
    if (isStored && !edited.has(saved.id)) return true;
    return ![saved.session.options.secureParameters].flat().includes(entry[0]) && !(verdict ?? !isStored);
  };
  const withheld = typed.filter((entry) => !lasts(entry));
  if (withheld.length === 0) {
    forgetSecrets(saved.id);
    return saved;
  }
  const { selected, selectedNode, toggled } = saved.session;
  sessionStorage.setItem(
    keyPrefix + saved.id,
    toJson({ typed: withheld, choices: { selected, selectedNode, toggled } }),
  );
  const choices = { selected: undefined, selectedNode: undefined, toggled: [] };
  return withParts(saved, { typed: typed.filter(lasts), choices });
}

export function withTabsSecrets(saved: SavedWorkspace): SavedWorkspace {
  const withheld = sessionStorage.getItem(keyPrefix + saved.id);
  if (withheld === null) return saved;
  const { typed, choices } = fromJson(withheld) as Withheld;
  return withParts(saved, { typed: [...typed, ...typedIn(saved)], choices });
}

export const forgetSecrets = (id: string): void => sessionStorage.removeItem(keyPrefix + id);

async function judge(id: string | undefined, asked: Workspace): Promise<void> {
  const secrets = await core.call("findSecrets", asked, []);
  if (!secrets) return;
  let isNews = false;
  for (const entry of Object.entries(asked.options?.parameters ?? {})) {
    const verdict = secrets.secureParameters.includes(entry[0]);
    // Of a value that nothing declares, the core cannot tell.
    const isInDoubt = !verdict && secrets.parameters.includes(entry[0]);
    if (!isInDoubt && noteVerdict(entry, verdict)) isNews = true;
  }
  // A new object is saved again.
  const saved = findSaved(id);
  if (saved && isNews) keep({ ...saved });
}

export function watchTypedValues(): void {
  effect(() => {
    const [id, asked] = [workspaceId.value, workspace.value];
    if (!asked.options?.parameters) return;
    // If the core fails, the values stay with the tab.
    const timer = setTimeout(() => judge(id, asked).catch(() => {}), pauseMs);
    return () => clearTimeout(timer);
  });
}
