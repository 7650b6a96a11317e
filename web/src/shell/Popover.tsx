import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

interface Props {
  id: string;
  label: ComponentChildren;
  children: ComponentChildren;
}

/** The browser's own popover, which closes on Escape and on a click outside. Its contents exist only while it is open. */
export function Popover({ id, label, children }: Props): JSX.Element {
  const opener = useRef<HTMLButtonElement>(null);
  const [place, setPlace] = useState<DOMRect>();
  return (
    <>
      <button type="button" class="opener" popovertarget={id} ref={opener}>
        {label}
      </button>
      <div
        id={id}
        class="popover"
        popover="auto"
        style={place && { "--left": `${place.left}px`, "--top": `${place.bottom + 4}px` }}
        onBeforeToggle={({ newState }) =>
          setPlace(newState === "open" ? opener.current?.getBoundingClientRect() : undefined)
        }
      >
        {place && children}
      </div>
    </>
  );
}

export const closePopover = (): void => document.querySelector<HTMLElement>(".popover:popover-open")?.hidePopover();
