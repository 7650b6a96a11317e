import type { ComponentChildren, JSX } from "preact";

interface Props {
  id: string;
  label: ComponentChildren;
  children: ComponentChildren;
}

/** The browser's own popover, which closes on Escape and on a click outside. */
export function Popover({ id, label, children }: Props): JSX.Element {
  return (
    <>
      <button type="button" class="opener" popovertarget={id}>
        {label}
      </button>
      <div id={id} class="popover" popover="auto">
        {children}
      </div>
    </>
  );
}
