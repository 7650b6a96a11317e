import type { JSX } from "preact";
import { examples } from "../../examples";
import { focusEditor } from "../editor/Editor";
import { blank, type Session } from "../session";
import { open, setAside } from "../state";
import { Popover } from "./Popover";

function Choice({ title, hint, session }: { title: string; hint: string; session: Session }): JSX.Element {
  function choose(): void {
    document.getElementById("examples")?.hidePopover();
    open(session, { isOwn: setAside.value.includes(session) });
    if (session === blank) setTimeout(focusEditor);
  }
  return (
    <button type="button" class="choice" onClick={choose}>
      <strong>{title}</strong>
      <span>{hint}</span>
    </button>
  );
}

export function ExampleMenu(): JSX.Element {
  return (
    <Popover id="examples" label="Examples">
      {examples.map((example) => (
        <Choice key={example.title} {...example} />
      ))}
      <hr />
      <Choice title="Start empty" hint="One blank file, with the default settings." session={blank} />
      {setAside.value.map((work) => (
        <Choice
          key={work}
          title="Back to your work"
          hint={work.files.map((file) => file.name).join(", ")}
          session={work}
        />
      ))}
    </Popover>
  );
}
