import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { toFragment } from "../../../pkg/src/link/codec.js";
import { withParameters } from "../../../pkg/src/link/secrets.js";
import { core } from "../core/editions";
import type { Session } from "../session";
import { pageAddress, sharedFrom } from "../share/address";
import { isEdited, open, session } from "../state";

const pauseMs = 100;

/** The files are the host's and public already, so only secrets that the reader typed into the form are left out. */
async function linkTo(shown: Session): Promise<string> {
  const secrets = shown.options.parameters && (await core.call("findSecrets", shown));
  return (
    pageAddress + toFragment(withParameters(sharedFrom(shown), (name) => secrets?.parameters.includes(name) === false))
  );
}

function OpenLink(): JSX.Element {
  const [href, shown] = [useSignal<string | undefined>(undefined), session.value];
  useEffect(() => {
    const timer = setTimeout(async () => (href.value = await linkTo(shown)), pauseMs);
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
      <OpenLink />
    </header>
  );
}
