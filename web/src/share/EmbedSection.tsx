import type { JSX } from "preact";
import { site } from "./address";
import { CopyButton } from "./CopyButton";

export function EmbedSection({ fragment }: { fragment: string | undefined }): JSX.Element {
  const folder = site.href.replaceAll("&", "&amp;");
  const snippets = {
    element: `<script src="${folder}embed.js" defer></script>\n<rehearse-playground link="${fragment}"></rehearse-playground>`,
    iframe: `<iframe title="Rehearse playground" width="100%" height="720" loading="lazy"\n  src="${folder}index.html?embed${fragment}"></iframe>`,
  };
  return (
    <details>
      <summary>Embed it in your docs</summary>
      <p class="hint">
        The element fits its height to the content; the iframe needs no script.{" "}
        <a href="manual/embedding.html" target="_blank" rel="noopener">
          More on embedding
        </a>
      </p>
      {Object.entries(snippets).map(([kind, snippet]) => (
        <div class="row" key={kind}>
          <textarea readOnly rows={2} wrap="off" aria-label={`The ${kind}'s HTML`} value={fragment ? snippet : ""} />
          <CopyButton text={fragment ? () => snippet : undefined}>Copy {kind}</CopyButton>
        </div>
      ))}
    </details>
  );
}
