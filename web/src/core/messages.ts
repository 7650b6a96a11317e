// What passes between the page and its worker.
import type * as core from "../../../pkg/src/core.js";

export type * from "../../../pkg/src/core.js";

export type Core = Omit<typeof core, "initSync">;

export interface Question {
  workspace: core.Workspace;
  toggled: string[];
}

export interface Call {
  name: keyof Core;
  args: unknown[];
}

export type Reply = { kind: "ready" } | { kind: "result"; result: unknown } | { kind: "crash"; reason: string };
