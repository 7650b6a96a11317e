// The edition of the core that the page starts with. It answers two calls, with null unless the files are ARM templates.
import initialise, * as small from "../../../target/small-edition/core.js";
import type { Form, Workspace } from "./messages";

await initialise({ module_or_path: new URL("../../../target/small-edition/core_bg.wasm", import.meta.url) });

const ifServed = <Result>(workspace: Workspace, call: () => Result): Result | null =>
  small.isTemplatesOnly(workspace) ? call() : null;

export const view = (workspace: Workspace, toggled: string[]): string | null =>
  ifServed(workspace, () => small.view(workspace, toggled));
export const form = (workspace: Workspace, file: string): Form | null =>
  ifServed(workspace, () => small.form(workspace, file));
