import type { ComponentChildren, JSX } from "preact";
import { ExampleMenu } from "./ExampleMenu";
import { Settings } from "./Settings";
import { Workbench } from "./Workbench";

/** `actions` stand at the end of the bar. */
export function App({ actions }: { actions?: ComponentChildren }): JSX.Element {
  return (
    <>
      <header class="bar">
        <h1>
          <img src="icon.svg" alt="" width="22" height="22" />
          Rehearse
        </h1>
        <ExampleMenu />
        <p class="tagline">Paste a template and see what Azure would do. Nothing leaves your browser.</p>
        <Settings />
        {actions}
      </header>
      <Workbench />
    </>
  );
}
