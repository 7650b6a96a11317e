// A value that is typed in the form goes into the lasting storage only once the core has found it to be no secret. All
// others are kept in the tab's own storage, which outlives a reload and nothing more.
import { effect } from "@preact/signals";
import { core } from "../core/client";
import type { Workspace } from "../core/messages";
import { isSecret, noteVerdict, type Typed, withSecretsNamed } from "../secretVerdicts";
import type { Session } from "../session";
import { workId, workspace } from "../state";
import { findWork, keep, type Work } from "../works";
import { fromJson, toJson } from "./format";

/** What the tab keeps of a work. Choices go by names, which may be made from the typed values. */
interface Withheld {
  typed: Typed[];
  choices: Pick<Session, "selected" | "selectedNode" | "toggled">;
}

const keyPrefix = "rehearse.typed.";
const pauseMs = 100;

/** The ids of the works that this tab has edited. */
const edited = new Set<string>();

const typedIn = (work: Work | undefined): Typed[] => Object.entries(work?.session.options.parameters ?? {});

function withParts(work: Work, { typed, choices }: Withheld): Work {
  const parameters = typed.length > 0 ? Object.fromEntries(typed) : undefined;
  const options = { ...withSecretsNamed(work.session.options), parameters };
  return { ...work, session: { ...work.session, ...choices, options } };
}

/**
 * Keeps the work's secrets for this tab, and gives the rest of it. `readStored` gives it as the lasting storage has it.
 * An earlier release stored secrets there too, and those stay until the work is edited, so that it opens whole.
 */
export function withholdSecrets(work: Work, readStored: () => Work | undefined): Work {
  const typed = typedIn(work);
  const stored = typed.length > 0 ? readStored() : undefined;
  if (work.editedAt !== stored?.editedAt) edited.add(work.id);
  const alreadyStored = new Set(typedIn(stored).map(toJson));
  const lasts = (entry: Typed): boolean => {
    const [isStored, verdict] = [alreadyStored.has(toJson(entry)), isSecret(entry)];
    if (isStored && !edited.has(work.id)) return true;
    return ![work.session.options.secureParameters].flat().includes(entry[0]) && !(verdict ?? !isStored);
  };
  const withheld = typed.filter((entry) => !lasts(entry));
  if (withheld.length === 0) {
    forgetSecrets(work.id);
    return work;
  }
  const { selected, selectedNode, toggled } = work.session;
  sessionStorage.setItem(
    keyPrefix + work.id,
    toJson({ typed: withheld, choices: { selected, selectedNode, toggled } }),
  );
  const choices = { selected: undefined, selectedNode: undefined, toggled: [] };
  return withParts(work, { typed: typed.filter(lasts), choices });
}

export function withTabsSecrets(work: Work): Work {
  const withheld = sessionStorage.getItem(keyPrefix + work.id);
  if (withheld === null) return work;
  const { typed, choices } = fromJson(withheld) as Withheld;
  return withParts(work, { typed: [...typed, ...typedIn(work)], choices });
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
  const work = findWork(id);
  if (work && isNews) keep({ ...work });
}

export function watchTypedValues(): void {
  effect(() => {
    const [id, asked] = [workId.value, workspace.value];
    if (!asked.options?.parameters) return;
    // If the core fails, the values stay with the tab.
    const timer = setTimeout(() => judge(id, asked).catch(() => {}), pauseMs);
    return () => clearTimeout(timer);
  });
}
