// What passes between the page and its worker.
import type { View, Workspace } from "../../../pkg/src/core.js";

export type * from "../../../pkg/src/core.js";

export interface Question {
  workspace: Workspace;
  toggled: string[];
}

export type Reply = { kind: "ready" } | { kind: "view"; view: View } | { kind: "crash"; reason: string };
