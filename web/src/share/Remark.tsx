import type { ComponentChildren, JSX } from "preact";
import { SeverityIcon } from "../ui/SeverityIcon";

export function Remark({
  kind,
  children,
}: {
  kind: "error" | "warning" | "pass";
  children: ComponentChildren;
}): JSX.Element {
  return (
    <p class="remark" role={kind === "error" ? "alert" : undefined}>
      <SeverityIcon kind={kind} />
      <span>{children}</span>
    </p>
  );
}
