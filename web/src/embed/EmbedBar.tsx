import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { toFragment } from "../../../pkg/src/link/codec.js";
import { withoutSecrets } from "../../../pkg/src/link/secrets.js";
import { CoreClient } from "../core/client";
import type { WorkspaceFile } from "../core/messages";
import type { Session } from "../session";
import { pageAddress, sharedFrom } from "../share/address";
import { withShownChoices } from "../share/choices";
import { isEdited, open, session } from "../state";

const pauseMs = 100;

/** A worker of its own, as a call to the page's would take the place of the one for its answer. */
const linking = new CoreClient(() => true);

/** The link goes into an address, and so into the history. What the host's own files hold is public already. */
async function linkTo(shown: Session, original: Session): Promise<string | undefined> {
  const isHosts = ({ name, text }: WorkspaceFile): boolean =>
    original.files.some((file) => file.name === name && file.text === text);
  const whole = sharedFrom(shown);
  if (shown.files.every(isHosts) && shown.options.parameters === original.options.parameters)
    return pageAddress + toFragment(whole);
  const secrets = await linking.call("findSecrets", shown, []);
  if (!secrets) return undefined;
  const edits = shown.files.map((file, index) => (isHosts(file) ? [] : (secrets.edits[index] ?? [])));
  return pageAddress + toFragment(await withShownChoices(withoutSecrets(whole, { ...secrets, edits }), linking));
}

function OpenLink({ original }: { original: Session }): JSX.Element {
  const [href, shown] = [useSignal<string | undefined>(undefined), session.value];
  useEffect(() => {
    const timer = setTimeout(async () => {
      const link = await linkTo(shown, original).catch(() => undefined);
      if (shown === session.peek()) href.value = link;
    }, pauseMs);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <a href={href.value} target="_blank" rel="noopener">
      Open in playground
    </a>
  );
}

export function EmbedBar({ original }: { original: Session }): JSX.Element {
  const { apiVersion, providerVersion, strict } = session.value.options;
  const settings = [
    apiVersion && `api-version ${apiVersion}`,
    providerVersion && `azurerm ${providerVersion}`,
    strict && "strict",
  ];
  return (
    <header class="embed-bar">
      <img src="icon.svg" alt="" width="16" height="16" />
      <h1>Rehearse</h1>
      <span class="settings">{settings.filter(Boolean).join(" · ")}</span>
      {isEdited.value && (
        <button type="button" class="link" onClick={() => open(original)}>
          Reset
        </button>
      )}
      <OpenLink original={original} />
    </header>
  );
}
