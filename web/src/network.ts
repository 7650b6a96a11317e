// Parts of the page are fetched when they are first needed, and the network may be down just then.
import { dismiss, notify } from "./notices";

const topic = "network";
const waiting = new Set<() => void>();

export const notLoaded = (what: string): string => `${what} could not be loaded. Check your connection`;

/** Tries all that failed to load: when asked to, when the browser is online again, and when something else has arrived. */
export function retry(): void {
  const due = [...waiting];
  waiting.clear();
  dismiss(topic);
  for (const again of due) again();
}
addEventListener("online", retry);

export const retryLater = (again: () => void): void => void waiting.add(again);

const offerRetry = (topic: string, what: string, run: () => void): void =>
  notify({ topic, severity: "warning", text: `${notLoaded(what)}.`, action: { label: "Try again", run } });

/** As `retryLater`, for a part that has no place of its own to say that it is missing. */
export function reportMissing(again: () => void): void {
  retryLater(again);
  offerRetry(topic, "Part of the page", retry);
}

/**
 * Loads what the person has asked for. If that fails, it waits until they try again, since to go on unasked would
 * interrupt what they have begun meanwhile. It never settles if they dismiss the notice.
 */
export async function loadOnRequest<Part>(what: string, load: () => Promise<Part>): Promise<Part> {
  for (;;) {
    dismiss(what);
    try {
      return await load();
    } catch {
      await new Promise<void>((resolve) => offerRetry(what, what, resolve));
    }
  }
}
