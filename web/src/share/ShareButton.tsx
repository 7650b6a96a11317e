import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { lazy } from "../ui/lazy";

const ShareDialog = lazy(async () => (await import("./ShareDialog")).ShareDialog);

export function ShareButton(): JSX.Element {
  const isOpen = useSignal(false);
  return (
    <>
      <button type="button" class="button primary" aria-haspopup="dialog" onClick={() => (isOpen.value = true)}>
        Share
      </button>
      {isOpen.value && <ShareDialog onClose={() => (isOpen.value = false)} />}
    </>
  );
}
