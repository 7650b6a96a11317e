import type { JSX } from "preact";

/** The core's text, in which `backticks` mark names and code. It is never read as markup. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export const plain = (text: string): string => text.replaceAll("`", "");
