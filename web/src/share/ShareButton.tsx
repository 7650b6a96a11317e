import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { loadOnRequest } from "../network";

export function ShareButton(): JSX.Element {
  const dialog = useSignal<JSX.Element | undefined>(undefined);
  async function share(): Promise<void> {
    const { ShareDialog } = await loadOnRequest("The share dialog", () => import("./ShareDialog"));
    dialog.value = <ShareDialog onClose={() => (dialog.value = undefined)} />;
  }
  return (
    <>
      <button type="button" class="button primary" aria-haspopup="dialog" onClick={share}>
        Share
      </button>
      {dialog.value}
    </>
  );
}
