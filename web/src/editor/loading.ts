import type { Extension } from "@codemirror/state";
import { signal } from "@preact/signals";
import { reportMissing } from "../network";

/** Hover, completion and search, once they have loaded. Without them the editor still edits. */
export const assistance = signal<Extension>([]);

/** It waits for a sign of a person, to keep the first load small. */
export function loadAssistanceOnUse(): void {
  const listening = new AbortController();
  let hasFailed = false;
  async function load(sign?: Event): Promise<void> {
    try {
      assistance.value = (await import("./assistance")).assistance;
      listening.abort();
    } catch {
      // Each key tries again, but must not bring back a notice that was dismissed.
      if (!sign || !hasFailed) reportMissing(load);
      hasFailed = true;
    }
  }
  for (const sign of ["pointermove", "pointerdown", "keydown"])
    addEventListener(sign, load, { once: sign === "pointermove", capture: true, signal: listening.signal });
}
