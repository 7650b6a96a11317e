import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { notLoaded, retryLater } from "../network";

/** A component whose code is fetched when it is first drawn, and again if that fails. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): FunctionComponent<Props> {
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined);
  const hasFailed = signal(false);
  async function attempt(): Promise<void> {
    try {
      loaded.value ??= await load();
    } catch {
      hasFailed.value = true;
      retryLater(attempt);
    }
  }
  return (props) => {
    useLayoutEffect(() => void attempt(), []);
    const Loaded = loaded.value;
    if (Loaded) return <Loaded {...props} />;
    return hasFailed.value ? (
      <p class="nothing" role="alert">
        {notLoaded("This part of the page")}.{" "}
        <button type="button" class="link" onClick={attempt}>
          Try again
        </button>
      </p>
    ) : null;
  };
}
