// An embed has no list of workspaces, so what is opened over its files would be the end of them.
import { effect } from "@preact/signals";
import { dismiss, notify } from "../notices";
import { open, openings, session, workspaceId } from "../state";

const topic = "replaced";

/** Offers to bring back the shown files, or the reader's edits, once others take their place. Gives the way to stop. */
export function offerWayBack(): () => void {
  const original = session.peek().files;
  let last = { opening: openings.peek(), shown: session.peek(), id: workspaceId.peek() };
  dismiss(topic);
  return effect(() => {
    const { opening, shown, id } = last;
    last = { opening: openings.value, shown: session.value, id: workspaceId.value };
    if (opening === last.opening) return;
    if (!id && shown.files !== original) return dismiss(topic);
    const action = { label: "Bring them back", run: () => open(shown, id) };
    notify({
      topic,
      severity: "note",
      text: id ? "Your edits were set aside." : "This example's files were set aside.",
      action,
    });
  });
}
