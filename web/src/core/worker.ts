import type { Question, Reply } from "./messages";

const reply = (message: Reply): void => postMessage(message);

try {
  const { view } = await import("../../../pkg/src/core.js");
  addEventListener("message", ({ data }: MessageEvent<Question>) => {
    try {
      reply({ kind: "view", view: view(data.workspace, data.toggled) });
    } catch (error) {
      reply({ kind: "crash", reason: String(error) });
    }
  });
  // A message sent before this point would be lost.
  reply({ kind: "ready" });
} catch (error) {
  reply({ kind: "crash", reason: `it could not be loaded (${error})` });
}
