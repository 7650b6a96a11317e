import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Severity } from "./core/messages";

/** Something that the page has to say about itself, such as a link that would not open. */
export interface Notice {
  /** A notice takes the place of an earlier one on the same topic. */
  topic: string;
  severity: Severity;
  /** `Backticks` mark names. */
  text: string;
  /** Shown under the text. */
  details?: JSX.Element;
  action?: { label: string; run(): void };
}

export const notices = signal<Notice[]>([]);

export function dismiss(topic: string): void {
  const others = notices.peek().filter((notice) => notice.topic !== topic);
  if (others.length < notices.peek().length) notices.value = others;
}

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => topic !== notice.topic), notice];
}
