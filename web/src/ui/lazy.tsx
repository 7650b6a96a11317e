import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";

/** A component whose code is fetched when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<FunctionComponent<Props>>): FunctionComponent<Props> {
  const Failed = () => <p class="nothing">This part of the page could not be loaded. Reload the page to try again.</p>;
  const loaded = signal<FunctionComponent<Props> | undefined>(undefined);
  const show = (component: FunctionComponent<Props>): void => {
    loaded.value = component;
  };
  return (props) => {
    if (!loaded.value) load().then(show, () => show(Failed));
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
