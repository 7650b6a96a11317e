// A value that is typed in the form goes into the lasting storage only once the core has found it to be no secret. All
// others are kept in the tab's own storage, which outlives a reload and nothing more.
import { effect } from "@preact/signals";
import { core } from "../core/editions";
import type { Value, Workspace } from "../core/messages";
import { workId, workspace } from "../state";
import { findWork, keep, type Work } from "../works";
import { fromJson, toJson } from "./format";

type Typed = [name: string, value: Value];

const keyPrefix = "rehearse.typed.";
const pauseMs = 100;

/** By each name and value. One that was a secret stays one, whatever becomes of its declaration. */
const isSecret = new Map<string, boolean>();
/** The ids of the works that this tab has edited. */
const edited = new Set<string>();

const typedIn = (work: Work | undefined): Typed[] => Object.entries(work?.session.options.parameters ?? {});

function withTyped(work: Work, typed: Typed[]): Work {
  const parameters = typed.length > 0 ? Object.fromEntries(typed) : undefined;
  return { ...work, session: { ...work.session, options: { ...work.session.options, parameters } } };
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
    const [isStored, verdict] = [alreadyStored.has(toJson(entry)), isSecret.get(toJson(entry))];
    if (isStored && !edited.has(work.id)) return true;
    return ![work.session.options.secureParameters].flat().includes(entry[0]) && !(verdict ?? !isStored);
  };
  const withheld = typed.filter((entry) => !lasts(entry));
  if (withheld.length === 0) {
    forgetSecrets(work.id);
    return work;
  }
  sessionStorage.setItem(keyPrefix + work.id, toJson(withheld));
  return withTyped(work, typed.filter(lasts));
}

export function withTabsSecrets(work: Work): Work {
  const withheld = sessionStorage.getItem(keyPrefix + work.id);
  return withheld === null ? work : withTyped(work, [...(fromJson(withheld) as Typed[]), ...typedIn(work)]);
}

export const forgetSecrets = (id: string): void => sessionStorage.removeItem(keyPrefix + id);

async function judge(id: string, asked: Workspace): Promise<void> {
  const secrets = await core.call("findSecrets", asked, []);
  if (!secrets) return;
  let isNews = false;
  for (const entry of Object.entries(asked.options?.parameters ?? {})) {
    const [key, verdict] = [toJson(entry), secrets.secureParameters.includes(entry[0])];
    // Of a value that nothing declares, the core cannot tell.
    const isInDoubt = !verdict && secrets.parameters.includes(entry[0]);
    if (isInDoubt || isSecret.get(key) || isSecret.get(key) === verdict) continue;
    isSecret.set(key, verdict);
    isNews = true;
  }
  // A new object is saved again.
  const work = findWork(id);
  if (work && isNews) keep({ ...work });
}

export function watchTypedValues(): void {
  effect(() => {
    const [id, asked] = [workId.value, workspace.value];
    if (!id || !asked.options?.parameters) return;
    // If the core fails, the values stay with the tab.
    const timer = setTimeout(() => judge(id, asked).catch(() => {}), pauseMs);
    return () => clearTimeout(timer);
  });
}
