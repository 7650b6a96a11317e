// Sends each call to the small edition of the core while that will do, so that the whole one is fetched only on need.
import { CoreClient } from "./client";
import type { Core, Question, View, Workspace } from "./messages";

/** From this many characters on, typing is worth the whole edition's speed. */
const largeText = 20_000;

const [small, whole] = [new CoreClient("small"), new CoreClient("whole")];
const newestCalls = new Map<keyof Core, object>();
let hasOutgrownSmall = false;
let isChangingOver = false;

async function changeOverWhenReady(): Promise<void> {
  if (isChangingOver) return;
  isChangingOver = true;
  // If it does not arrive, the small one goes on.
  const isReady = await whole.call("isTemplatesOnly", { files: [] }).catch(() => false);
  hasOutgrownSmall ||= Boolean(isReady);
}

export const core: Pick<CoreClient, "call"> = {
  async call(name, ...args) {
    newestCalls.set(name, args);
    if (hasOutgrownSmall || (name !== "view" && name !== "form")) return whole.call(name, ...args);
    if ((args[0] as Workspace).files.some(({ text }) => text.length > largeText)) void changeOverWhenReady();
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
