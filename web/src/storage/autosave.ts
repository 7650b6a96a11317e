import { opening } from "../../examples/opening";
import { isEdited, open, setAside } from "../state";

/** Opens what a visit starts with, and guards the person's work from then on. */
export function startStorage(): void {
  open(opening);
  addEventListener("beforeunload", (event) => {
    if (isEdited.value || setAside.value.length > 0) event.preventDefault();
  });
}
