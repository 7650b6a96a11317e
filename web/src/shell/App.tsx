import type { JSX } from "preact";
import { ShareButton } from "../share/ShareButton";
import { isEdited, options, workspaceId } from "../state";
import { isSaving } from "../storage/autosave";
import { lazy } from "../ui/lazy";
import { savedWorkspaces } from "../workspaces";
import { Popover } from "./Popover";
import { Workbench } from "./Workbench";

const Gallery = lazy(async () => (await import("./Gallery")).Gallery);
const WorkspaceList = lazy(async () => (await import("./workspaces/WorkspaceList")).WorkspaceList);
const Settings = lazy(async () => (await import("./Settings")).Settings);

function Tagline(): JSX.Element {
  const saved = isSaving.value ? "Saved in this browser" : "Not saved";
  const name = savedWorkspaces.value.find(({ id }) => id === workspaceId.value)?.name;
  return (
    <p class="tagline">
      {name && <strong>{name} · </strong>}
      {isEdited.value ? saved : "Paste a template and see what Azure would do. Nothing leaves your browser."}
    </p>
  );
}

function SettingsLabel(): JSX.Element {
  const { apiVersion, scope } = options.value;
  const chosen = [apiVersion, scope].filter(Boolean).join(", ");
  return <>Settings{chosen && <span class="badge">{chosen}</span>}</>;
}

export function App(): JSX.Element {
  return (
    <>
      <header class="bar">
        <h1>
          <img src="icon.svg" alt="" width="22" height="22" />
          <span>Rehearse</span>
        </h1>
        <Popover id="examples" label="Examples">
          <Gallery />
        </Popover>
        <Popover id="workspaces" label="Workspaces">
          <WorkspaceList />
        </Popover>
        <Tagline />
        <a class="manual-link" href="manual/index.html" target="_blank" rel="noopener">
          Manual
        </a>
        <Popover id="settings" label={<SettingsLabel />}>
          <Settings />
        </Popover>
        <ShareButton />
      </header>
      <Workbench />
    </>
  );
}
