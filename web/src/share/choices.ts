// A service or a node is chosen by its name, which may be made from a secret. A card's key is a digest of what is
// written, against which a secret that is written in a name could be guessed.
import type { Shared } from "../../../pkg/src/link/codec.js";
import type { CoreClient } from "../core/client";
import { restored } from "../session";

/** With only those choices that its own picture shows, which tell the reader nothing that the files do not. */
export async function withShownChoices(shared: Shared, core: CoreClient): Promise<Shared> {
  const { selected, selectedNode, toggled } = restored(shared.view);
  if (!selected && !selectedNode && toggled.length === 0) return shared;
  const view = await core.call("view", shared, toggled).catch(() => undefined);
  const isShown = (key: string): boolean => view?.includes(JSON.stringify(key)) === true;
  // An arrow goes by the cards at its ends.
  const ifShown = (key: string | undefined): string | undefined =>
    key
      ?.replace(/^missing /, "")
      .split(" → ")
      .every(isShown)
      ? key
      : undefined;
  const choices = {
    selected: ifShown(selected),
    selectedNode: ifShown(selectedNode),
    toggled: toggled.filter(isShown),
  };
  return { ...shared, view: { ...shared.view, ...choices } };
}
