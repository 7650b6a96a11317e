import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { classes } from "../ui/classes";

const confirmationMs = 2000;

interface Props {
  /** Undefined while there is nothing to copy yet. */
  text: (() => string) | undefined;
  isPrimary?: boolean;
  children: ComponentChildren;
}

/** Where the browser withholds the clipboard, as it does over plain HTTP, the text is shown to be copied by hand. */
export function CopyButton({ text, isPrimary, children }: Props): JSX.Element {
  const status = useSignal<"none" | "copied" | "refused">("none");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text?.() ?? "");
      status.value = "copied";
      setTimeout(() => (status.value = "none"), confirmationMs);
    } catch {
      status.value = "refused";
    }
  }
  return (
    <>
      <button type="button" class={classes("button copy", isPrimary && "primary")} disabled={!text} onClick={copy}>
        <span>{children}</span>
        <span aria-live="polite">{status.value === "copied" && "Copied"}</span>
      </button>
      {status.value === "refused" && (
        <label class="field by-hand">
          <span class="hint">The browser does not let this page copy. Select the text and copy it yourself.</span>
          <textarea readOnly rows={3} value={text?.()} onFocus={(event) => event.currentTarget.select()} />
        </label>
      )}
    </>
  );
}
