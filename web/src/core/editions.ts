// Sends each call to the small edition of the core while that will do, so that the whole one is fetched only on need.
import { retryLater } from "../network";
import { CoreClient, Unreachable } from "./client";
import type { Core, Question, View, Workspace } from "./messages";

/** From this many characters on, typing is worth the whole edition's speed. */
const largeText = 20_000;
const warmingMs = 400;

/** Their callers go on without an answer, or could do nothing with a late one. */
const urgentCalls: (keyof Core)[] = ["view", "isTemplatesOnly", "fileKind", "hover", "complete", "definition"];
const canWait = (name: keyof Core): boolean => !urgentCalls.includes(name);

const [small, whole] = [new CoreClient("small", canWait), new CoreClient("whole", canWait)];
const newestCalls = new Map<keyof Core, object>();
let hasOutgrownSmall = false;
let hasBegunWarming = false;

/** A browser compiles each function when it first runs, and again once it is hot. No key should wait for that. */
async function changeOverWhenWarm(workspace: Workspace): Promise<void> {
  hasBegunWarming = true;
  await whole.call("isTemplatesOnly", { files: [] });
  const deadline = performance.now() + warmingMs;
  while (!hasOutgrownSmall && performance.now() < deadline) await whole.call("view", workspace, []);
  hasOutgrownSmall = true;
}

export const core: Pick<CoreClient, "call"> = {
  async call(name, ...args) {
    newestCalls.set(name, args);
    if (hasOutgrownSmall || (name !== "view" && name !== "form")) return whole.call(name, ...args);
    const workspace = args[0] as Workspace;
    // If the whole edition does not arrive, the small one goes on.
    if (!hasBegunWarming && workspace.files.some(({ text }) => text.length > largeText))
      changeOverWhenWarm(workspace).catch(
        (error) => error instanceof Unreachable && retryLater(() => (hasBegunWarming = false)),
      );
    const result = await small.call(name, ...args);
    hasOutgrownSmall ||= result === null;
    if (!hasOutgrownSmall) return result;
    // A newer call may have gone to the whole edition already, and its answer must come last.
    return newestCalls.get(name) === args ? (result ?? whole.call(name, ...args)) : undefined;
  },
};

/** Undefined if a newer question has replaced it. */
export async function viewOf({ workspace, toggled }: Question, client = core): Promise<View | undefined> {
  const json = await client.call("view", workspace, toggled);
  return json === undefined ? undefined : JSON.parse(json);
}
