// Questions beside the main one. They are asked when the person looks, and never on each keystroke.
import { useEffect, useState } from "preact/hooks";
import { notify } from "../notices";
import { answer } from "../state";
import { core } from "./editions";
import type { Core, Workspace } from "./messages";

const pauseMs = 150;

/** As `core.call`, but if the core stops, the page says so and the result is undefined. */
export async function query<Name extends keyof Core>(
  name: Name,
  ...args: Parameters<Core[Name]>
): Promise<ReturnType<Core[Name]> | undefined> {
  try {
    return await core.call(name, ...args);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    notify({ topic: "query", severity: "warning", text: `The core stopped and was restarted: ${reason}.` });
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
