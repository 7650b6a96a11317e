import type { JSX } from "preact";
import { helpAddress } from "../../../pkg/src/help.js";
import type { Workspace } from "../core/messages";
import { sessionOf } from "../session";
import { isReadOnly, openExample } from "../state";
import { Prose } from "../ui/Prose";

/** What the manual's plugin makes of a help page. */
export interface Brief {
  title: string;
  paragraphs: string[];
  fails: Workspace;
}

const briefs = import.meta.glob<Brief>("../../../crate/help/*.md", { query: "?brief", import: "default", eager: true });

/** A code's help page in brief, with its example one click away. */
export function HelpPage({ code }: { code: string }): JSX.Element | null {
  const brief = briefs[`../../../crate/help/${code}.md`];
  if (!brief) return null;
  const { title, paragraphs, fails } = brief;
  return (
    <article class="help-page">
      <h2>
        <Prose text={title} />
      </h2>
      {paragraphs.map((paragraph) => (
        <p key={paragraph}>
          <Prose text={paragraph} />
        </p>
      ))}
      <p class="fixes">
        {!isReadOnly.value && (
          <button type="button" class="fix" onClick={() => openExample(sessionOf(fails.files, fails.options))}>
            Open an example
          </button>
        )}
        <a href={helpAddress(code)} target="_blank" rel="noopener">
          Read the help page
        </a>
      </p>
    </article>
  );
}
