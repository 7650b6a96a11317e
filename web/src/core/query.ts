// Questions beside the main one. They are asked when the person looks, and never on each keystroke.
import { useEffect, useState } from "preact/hooks";
import { notify } from "../notices";
import { answer, isSuperseded, openings, rehearse } from "../state";
import { core, Unreachable } from "./client";
import type { Core, Workspace } from "./messages";

const pauseMs = 150;

/** As `core.call`, but the result is undefined if other files were opened meanwhile, or if the core stops; the page then says so. */
export async function query<Name extends keyof Core>(
  name: Name,
  ...args: Parameters<Core[Name]>
): Promise<ReturnType<Core[Name]> | undefined> {
  const opening = openings.peek();
  try {
    const result = await core.call(name, ...args);
    return opening === openings.peek() ? result : undefined;
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    // The verdict line tells of an outage.
    if (error instanceof Unreachable) rehearse();
    else notify({ topic: "query", severity: "warning", text: `The core stopped and was restarted: ${reason}.` });
    return undefined;
  }
}

/** The last result of `ask`, which is asked at once when `inputs` change, and when the typing pauses. */
export function useQuery<Result>(
  ask: (workspace: Workspace) => Promise<Result | undefined>,
  inputs: unknown[],
): Result | undefined {
  const workspace = answer.value?.question.workspace;
  const [last, setLast] = useState<{ workspace: Workspace; result: Result }>();
  useEffect(() => {
    if (!workspace) return;
    let isWanted = true;
    const run = async (): Promise<void> => {
      if (isSuperseded(workspace)) return;
      const result = await ask(workspace);
      if (isWanted && result !== undefined) setLast({ workspace, result });
    };
    const timer = setTimeout(run, last && last.workspace !== workspace ? pauseMs : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [workspace, ...inputs]);
  return last?.result;
}
