import type { JSX } from "preact";
import { focusEditor } from "../../editor/Editor";
import { blank } from "../../session";
import { open } from "../../state";
import { isSaving } from "../../storage/autosave";
import { findSaved, savedWorkspaces } from "../../workspaces";
import { closePopover } from "../Popover";
import { deleted } from "./deleted";
import { WorkspaceEntry } from "./WorkspaceEntry";
import "./workspaces.css";

export function WorkspaceList(): JSX.Element {
  function startEmpty(): void {
    closePopover();
    open(blank);
    focusEditor();
  }
  // Another tab may have saved one again.
  const gone = deleted.value.filter(({ id }) => !findSaved(id));
  const listed = [...savedWorkspaces.value, ...gone].sort((left, right) => right.editedAt - left.editedAt);
  return (
    <>
      <button type="button" class="choice" onClick={startEmpty}>
        <strong>Start empty</strong>
        <span>One blank file, with the default settings.</span>
      </button>
      {listed.length > 0 && (
        <ul class="workspaces" aria-label="Saved workspaces">
          {listed.map((saved) => (
            <WorkspaceEntry key={saved.id} saved={saved} isDeleted={gone.includes(saved)} />
          ))}
        </ul>
      )}
      <p class="hint foot">
        {isSaving.value
          ? "Whatever you change is saved in this browser as you type, and listed here."
          : "Not all of this is saved. It lasts until you close this tab."}
        {gone.length > 0 && (
          <>
            {" "}
            What you deleted can come back until you leave the page.{" "}
            <button type="button" class="link" onClick={() => (deleted.value = [])}>
              Forget it now
            </button>
          </>
        )}
      </p>
    </>
  );
}
